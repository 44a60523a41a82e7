/* Lua walks a table in an order that changes from run to run, and sorts with random pivots. Here
 * keys come in order (booleans, numbers, strings), and sorting is stable. */
#include "script/script.h"

#ifdef SONAME_LUA
#include "script/inside.h"

/* Whether the value at the top of the stack goes before the one under it. */
typedef bool precedes(lua_State *L);

static void check_key(lua_State *L, int index)
{
    int type = lua_type(L, index);

    if (type != LUA_TBOOLEAN && type != LUA_TNUMBER && type != LUA_TSTRING)
        luaL_error(L, "a table that has a %s for a key has no order", lua_typename(L, type));
}

static bool is_key_before(lua_State *L, int a, int b)
{
    int type = lua_type(L, a);

    if (type != lua_type(L, b))
        return type < lua_type(L, b);
    if (type == LUA_TBOOLEAN)
        return lua_toboolean(L, a) < lua_toboolean(L, b);
    return lua_compare(L, a, b, LUA_OPLT);
}

static bool precedes_as_key(lua_State *L)
{
    return is_key_before(L, -1, -2);
}

/* By table.sort's second argument. */
static bool precedes_as_asked(lua_State *L)
{
    if (lua_isnil(L, 2))
        return lua_compare(L, -1, -2, LUA_OPLT);
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -4);
    lua_call(L, 2, 1);

    bool is_before = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return is_before;
}

/* A merge sort of [first, end). The table above the list is scratch. */
static void sort_range(lua_State *L, int list, lua_Integer first, lua_Integer end, precedes *test)
{
    lua_Integer middle = first + (end - first) / 2, next = middle;

    if (middle == first)
        return;
    sort_range(L, list, first, middle, test);
    sort_range(L, list, middle, end, test);
    for (lua_Integer i = first; i < middle; i++) {
        lua_rawgeti(L, list, i);
        lua_rawseti(L, list + 1, i - first + 1);
    }
    for (lua_Integer i = 1, out = first; out < next; i++) {
        lua_rawgeti(L, list + 1, i);
        for (; next < end && (lua_rawgeti(L, list, next), test(L)); next++)
            lua_rawseti(L, list, out++);
        lua_settop(L, list + 2);
        lua_rawseti(L, list, out++);
    }
}

/* Sorts the list at the top of the stack. */
static void sort_list(lua_State *L, lua_Integer count, precedes *test)
{
    lua_createtable(L, (int)(count / 2), 0);
    sort_range(L, lua_gettop(L) - 1, 1, count + 1, test);
    lua_pop(L, 1);
}

lua_Integer push_sorted_keys(lua_State *L, int table)
{
    lua_Integer count = 0;

    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table); lua_rawseti(L, -3, ++count)) {
        check_key(L, -2);
        lua_copy(L, -2, -1);
    }
    sort_list(L, count, precedes_as_key);
    return count;
}

static int sort(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    lua_pushvalue(L, 1);
    sort_list(L, (lua_Integer)lua_rawlen(L, 1), precedes_as_asked);
    return 0;
}

static int sorted_keys(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    push_sorted_keys(L, 1);
    return 1;
}

static int next_in_order(lua_State *L)
{
    enum { TABLE = 1, AFTER, LEAST, KEY };

    luaL_checktype(L, TABLE, LUA_TTABLE);
    lua_settop(L, AFTER);
    lua_settop(L, KEY);
    for (; lua_next(L, TABLE); lua_pop(L, 1)) {
        check_key(L, KEY);
        if (is_key_before(L, AFTER, KEY) && (lua_isnil(L, LEAST) || is_key_before(L, KEY, LEAST)))
            lua_copy(L, KEY, LEAST);
    }
    lua_pushvalue(L, LEAST);
    lua_rawget(L, TABLE);
    return 2;
}

void open_order(lua_State *L)
{
    lua_register(L, "next", next_in_order);
    lua_getglobal(L, "table");
    lua_pushcfunction(L, sort);
    lua_setfield(L, -2, "sort");
    lua_pushcfunction(L, sorted_keys);
    lua_setfield(L, -2, "keys");
    lua_pop(L, 1);
}
#endif
