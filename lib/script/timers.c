/* A script's functions for its key, its timers and time. */
#include "script/script.h"

#ifdef SONAME_LUA
#include "base/clock.h"
#include "record/key.h"
#include "script/inside.h"
#include "value/duration.h"

static int get_key(lua_State *L)
{
    struct text key = script_of(L)->key;
    int count = 1;

    if (!key.data) {
        lua_pushnil(L);
        return 1;
    }
    for (const char *end; (end = memchr(key.data, KEY_SEPARATOR, key.size)); count++) {
        luaL_checkstack(L, 2, NULL);
        push_text(L, text_between(key.data, end));
        key = text_between(end + 1, text_end(key));
    }
    push_text(L, key);
    return count;
}

static int64_t check_time(lua_State *L)
{
    int64_t time = luaL_checkinteger(L, 1);

    luaL_argcheck(L, time > TIME_MIN && time < BEFORE_THE_END, 1, "not a finite time");
    return time;
}

static struct cell *find_timer(lua_State *L, enum cell_kind clock, int64_t time)
{
    struct script *script = script_of(L);

    if (!script->key.data)
        luaL_error(L, "a timer belongs to a key, and there is none here");
    if (script->handlers[ON_TIMER] == LUA_REFNIL)
        luaL_error(L, "a timer needs the function on_timer");
    return keyed_find(&script->keyed, clock, script->key, time);
}

static int set_on(lua_State *L, enum cell_kind clock)
{
    struct script *script = script_of(L);
    int64_t time = check_time(L);
    bool may_loop = script->has_ended || (clock == EVENT_TIMER && time <= script->now);

    if (!find_timer(L, clock, time))
        keyed_add(&script->keyed, clock, script->key, time)->number =
            may_loop ? script->generation : 0;
    return 0;
}

static int cancel_on(lua_State *L, enum cell_kind clock)
{
    struct cell *timer = find_timer(L, clock, check_time(L));

    lua_pushboolean(L, timer != NULL);
    if (timer)
        keyed_remove(&script_of(L)->keyed, timer);
    return 1;
}

static int set_timer(lua_State *L)
{
    return set_on(L, EVENT_TIMER);
}

static int cancel_timer(lua_State *L)
{
    return cancel_on(L, EVENT_TIMER);
}

static int set_wall_timer(lua_State *L)
{
    script_of(L)->context->patience = 0; /* the next tick works out how long to wait */
    return set_on(L, WALL_TIMER);
}

static int cancel_wall_timer(lua_State *L)
{
    return cancel_on(L, WALL_TIMER);
}

static int get_watermark(lua_State *L)
{
    push_time(L, script_of(L)->now);
    return 1;
}

static int read_wall_clock(lua_State *L)
{
    lua_pushinteger(L, clock_read(CLOCK_REALTIME));
    return 1;
}

static int parse_duration(lua_State *L)
{
    struct error error = {0};
    int64_t duration;

    if (duration_parse(check_text(L, 1), &duration, &error)) {
        lua_pushinteger(L, duration);
        return 1;
    }
    lua_pushstring(L, error.message);
    error_clear(&error);
    return lua_error(L);
}

static int format_time(lua_State *L)
{
    lua_pushstring(L, time_spell(check_time(L)).string);
    return 1;
}

void open_timers(lua_State *L)
{
    lua_register(L, "key", get_key);
    lua_register(L, "set_timer", set_timer);
    lua_register(L, "cancel_timer", cancel_timer);
    lua_register(L, "set_wall_timer", set_wall_timer);
    lua_register(L, "cancel_wall_timer", cancel_wall_timer);
    lua_register(L, "watermark", get_watermark);
    lua_register(L, "wall_clock", read_wall_clock);
    lua_register(L, "duration", parse_duration);
    lua_register(L, "format_time", format_time);
}
#endif
