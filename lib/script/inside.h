/* What the files of this folder share. A function that takes a lua_State may raise a Lua error. */
#ifndef TJOIN_SCRIPT_INSIDE_H
#define TJOIN_SCRIPT_INSIDE_H

#include "script/runtime.h"

static inline void push_text(lua_State *L, struct text text)
{
    lua_pushlstring(L, text.data, text.size);
}

static inline void push_time(lua_State *L, int64_t time)
{
    if (time == TIME_MIN)
        lua_pushnil(L);
    else
        lua_pushinteger(L, time);
}

static inline struct text check_text(lua_State *L, int index)
{
    struct text text;

    text.data = luaL_checklstring(L, index, &text.size);
    return text;
}

/* It holds until `room` is used again. */
static inline const struct record *make_record(struct buffer *room, const struct draft *draft)
{
    size_t size = draft_size(draft);

    return draft_write(draft, size, buffer_reserve(room, size));
}

/* script.c: calls what is under the arguments. A Lua error becomes the script's. */
bool script_call(struct script *script, int argument_count);

/* sandbox.c: the standard functions that are safe, made repeatable. */
#define SANDBOX_NAME "[sandbox]"
void open_sandbox(lua_State *L);

/* order.c: pushes a list of the table's keys in order, and returns their number. */
lua_Integer push_sorted_keys(lua_State *L, int table);
void open_order(lua_State *L);

/* records.c: a script's record is a copy. to_record returns NULL for any other value. */
void push_record(lua_State *L, const struct record *record);
const struct record *to_record(lua_State *L, int index);
void open_records(lua_State *L);

/* emit.c: declare_main_output reads `columns`, once the top level has run. */
void open_emit(lua_State *L);
void declare_main_output(lua_State *L);

/* timers.c */
void open_timers(lua_State *L);

#endif
