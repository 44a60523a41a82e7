/* A script's outputs. Records make the row that a join would. A table becomes a JSON record with
 * the output's columns, which are declared so that they have an order and are known before any row.
 */
#include "script/script.h"

#ifdef SONAME_LUA
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "script/inside.h"

enum { MOST_DEPTH = 200 };

static void add_json(lua_State *L, struct buffer *out, int depth);

static void add_member_name(struct buffer *out, struct text name)
{
    json_add_string(out, name);
    buffer_add_char(out, ':');
}

static bool is_list(lua_State *L, int keys, lua_Integer count)
{
    bool is_in_step = true;

    for (lua_Integer i = 1; is_in_step && i <= count; i++) {
        is_in_step = lua_rawgeti(L, keys, i) == LUA_TNUMBER && lua_tointeger(L, -1) == i;
        lua_pop(L, 1);
    }
    return is_in_step;
}

static void add_table(lua_State *L, struct buffer *out, int depth)
{
    int table = lua_gettop(L), keys = table + 1;

    if (depth > MOST_DEPTH)
        luaL_error(L, "a table holds itself, or is nested over %d deep", MOST_DEPTH);
    luaL_checkstack(L, LUA_MINSTACK, NULL);

    lua_Integer count = push_sorted_keys(L, table);
    bool is_array = is_list(L, keys, count);
    buffer_add_char(out, is_array ? '[' : '{');
    for (lua_Integer i = 1; i <= count; i++) {
        if (i > 1)
            buffer_add_char(out, ',');
        lua_rawgeti(L, keys, i);
        if (!is_array) {
            add_member_name(out, text_of(luaL_tolstring(L, -1, NULL)));
            lua_pop(L, 1);
        }
        lua_rawget(L, table);
        add_json(L, out, depth + 1);
    }
    buffer_add_char(out, is_array ? ']' : '}');
    lua_pop(L, 1);
}

/* Lua's own spelling keeps only 14 digits. */
static void add_float(struct buffer *out, double number)
{
    char digits[32];

    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtod(digits, NULL) == number)
            break;
    }
    buffer_add_text(out, text_of(digits));
}

/* Pops a value. */
static void add_json(lua_State *L, struct buffer *out, int depth)
{
    int type = lua_type(L, -1);

    if (type == LUA_TSTRING)
        json_add_string(out, check_text(L, -1));
    else if (type == LUA_TNIL)
        buffer_add_text(out, TEXT("null"));
    else if (type == LUA_TBOOLEAN)
        buffer_add_text(out, lua_toboolean(L, -1) ? TEXT("true") : TEXT("false"));
    else if (type == LUA_TTABLE)
        add_table(L, out, depth);
    else if (type != LUA_TNUMBER)
        luaL_error(L, "a %s can't be a value in a row", to_record(L, -1) ? "record" : "function");
    else if (lua_isinteger(L, -1))
        buffer_add_text(out, check_text(L, -1));
    else if (isfinite(lua_tonumber(L, -1)))
        add_float(out, lua_tonumber(L, -1));
    else
        luaL_error(L, "a number in a row must be finite");
    lua_pop(L, 1);
}

static void refuse_stranger(lua_State *L, const struct names *columns)
{
    lua_Integer count = push_sorted_keys(L, 1);

    for (lua_Integer i = 1; i <= count; i++, lua_pop(L, 2)) {
        bool is_name = lua_rawgeti(L, -1, i) == LUA_TSTRING;
        struct text name;

        name.data = luaL_tolstring(L, -1, &name.size);
        if (!is_name || !names_contain(columns, name))
            luaL_error(L, "the field %s is not among the output's columns", quote(name).string);
    }
}

static struct text encode_row(lua_State *L, const struct script_output *output)
{
    const struct names *columns = &output->origin->dialect.columns;
    struct buffer *out = &script_of(L)->json;
    size_t unwritten = 0;

    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
        unwritten++;
    out->size = 0;
    lua_rawgeti(L, LUA_REGISTRYINDEX, output->columns);
    for (size_t i = 0; i < columns->count; i++) {
        buffer_add_char(out, i ? ',' : '{');
        add_member_name(out, columns->at[i]);
        lua_rawgeti(L, -1, (lua_Integer)i + 1);
        unwritten -= lua_rawget(L, 1) != LUA_TNIL;
        add_json(L, out, 1);
    }
    buffer_add_char(out, '}');
    if (unwritten)
        refuse_stranger(L, columns);
    if (out->size > RECORD_MAX_SIZE / 2)
        luaL_error(L, "the row is over 256 MiB");
    return buffer_text(out);
}

static void set_table(lua_State *L, struct script_output *output, struct row *row)
{
    struct script *script = script_of(L);
    const struct input *input = output->input;
    struct draft draft = {.time = script->now,
                          .place = place_of(output->origin->id, ++output->count),
                          .raw = encode_row(L, output),
                          .key = TEXT("")};

    if (input && input->slots.count) {
        RESERVE(script->slots, script->slot_capacity, input->slots.count);
        view_open(&script->view, &output->origin->dialect, make_record(&script->bare, &draft));
        for (size_t i = 0; i < input->slots.count; i++)
            script->slots[i] = view_find(&script->view, input->names.at[input->slots.at[i]]);
        draft.values = script->slots;
        draft.value_count = input->slots.count;
    }
    row->parts[input ? output->origin->input : 0] = make_record(&script->made, &draft);
}

static void set_records(lua_State *L, struct row *row)
{
    const struct record *sides[2] = {0};
    size_t right = script_of(L)->right;

    for (int i = lua_gettop(L); i > 0; i--) {
        const struct record *record = to_record(L, i);

        if (!record && lua_istable(L, i))
            luaL_error(L, "a table needs columns: set `columns = {NAME, ...}` at the top of the "
                          "script, or give them to side()");
        luaL_argexpected(L, record || lua_isnil(L, i), i, "record");
        if (record && sides[record_side(record)])
            luaL_error(L, "a row has at most one record of each side");
        if (record)
            sides[record_side(record)] = record;
    }
    if (!sides[LEFT] && !sides[RIGHT])
        luaL_error(L, "a row needs a record");
    row_set_left(row, right, sides[LEFT]);
    row->parts[right] = sides[RIGHT];
}

/* The upvalue is the output's index. */
static int emit(lua_State *L)
{
    struct script *script = script_of(L);
    struct script_output *output = &script->outputs[lua_tointeger(L, lua_upvalueindex(1))];
    struct row row = {0};

    if (!output->sink)
        return luaL_error(L, "rows are written by handlers, not at the top of the script");
    if (!output->origin)
        set_records(L, &row);
    else if (lua_istable(L, 1) && lua_gettop(L) == 1)
        set_table(L, output, &row);
    else
        return luaL_error(L, "an output that has columns takes one table");
    if (!failed(script->error))
        output->sink->write(output->sink, &row);
    return 0;
}

static void push_new_output(lua_State *L, const char *name)
{
    struct script *script = script_of(L);

    RESERVE(script->outputs, script->output_capacity, script->output_count + 1);
    script->outputs[script->output_count] =
        (struct script_output){.name = name ? xstrdup(name) : NULL};
    lua_pushinteger(L, (lua_Integer)script->output_count++);
    lua_pushcclosure(L, emit, 1);
}

static void declare_columns(lua_State *L, struct script_output *output, int list)
{
    struct script *script = script_of(L);
    lua_Integer count = lua_istable(L, list) ? (lua_Integer)lua_rawlen(L, list) : 0;

    output->origin = catalog_add(&script->context->catalog,
                                 lua_pushfstring(L, "the rows of %s", script->path), MAX_INPUTS);
    output->origin->dialect.syntax = SYNTAX_JSON;

    struct names *columns = &output->origin->dialect.columns;
    lua_newtable(L);
    for (lua_Integer i = 1; i <= count && lua_rawgeti(L, list, i) == LUA_TSTRING &&
                            !names_contain(columns, check_text(L, -1));
         i++) {
        names_add(columns, check_text(L, -1));
        lua_rawseti(L, -2, i);
    }
    if (!count || columns->count != (size_t)count)
        luaL_error(L, "%s: columns must be a list of different names", script->path);
    output->columns = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pop(L, 1);
}

static int declare_side(lua_State *L)
{
    struct script *script = script_of(L);
    const char *name = luaL_checkstring(L, 1);
    bool has_columns = !lua_isnoneornil(L, 2);

    if (script->is_loaded)
        return luaL_error(L, "side() is called at the top of the script, not in a handler");
    luaL_argcheck(L, *name && !strpbrk(name, "=/"), 1, "a name is not empty, and has no = or /");
    for (size_t i = 1; i < script->output_count; i++)
        luaL_argcheck(L, strcmp(name, script->outputs[i].name) != 0, 1, "declared already");
    push_new_output(L, name);
    if (has_columns)
        declare_columns(L, &script->outputs[script->output_count - 1], 2);
    return 1;
}

void open_emit(lua_State *L)
{
    push_new_output(L, NULL);
    lua_setglobal(L, "emit");
    lua_register(L, "side", declare_side);
}

void declare_main_output(lua_State *L)
{
    if (lua_getglobal(L, "columns") != LUA_TNIL)
        declare_columns(L, script_of(L)->outputs, lua_gettop(L));
    lua_pop(L, 1);
}
#endif
