/* Loads a script and calls its handlers. */
#include "script/script.h"

#ifdef SONAME_LUA
#include <stdlib.h>

#include "base/clock.h"
#include "script/inside.h"

/* What stays at the bottom of Lua's stack. The spare is the state of any key that has none, so a
 * script that keeps nothing allocates nothing. */
enum { MESSAGE_HANDLER = 1, SPARE_STATE };

/* Fields that a new state has room for; from none, Lua would rebuild it three times to get there.
 */
enum { STATE_ROOM = 4 };

enum { MOST_GENERATIONS = 100000 };

static const char *const handler_names[] = {"on_left", "on_right", "on_keyless", "on_timer"};

/* A line of the sandbox's own code would mean nothing to the user. */
static const char *without_sandbox_line(const char *message)
{
    const char *end = strstr(message, ": ");

    return end && text_starts_with(text_of(message), TEXT(SANDBOX_NAME ":")) ? end + 2 : message;
}

/* Starts a message with the script's line, unless it does, or a tail call has left none. */
static int locate_error(lua_State *L)
{
    const char *message = lua_isstring(L, 1) ? lua_tostring(L, 1) : "an error that is no string";
    lua_Debug frame;

    message = without_sandbox_line(message);
    for (int level = 1; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (*frame.source != '@')
            continue;
        if (text_starts_with(text_of(message), text_of(frame.short_src)))
            break;
        lua_pushfstring(L, "%s:%d: %s", frame.short_src, frame.currentline, message);
        return 1;
    }
    lua_pushstring(L, message);
    return 1;
}

bool script_call(struct script *script, int argument_count)
{
    lua_State *L = script->lua;
    struct buffer message = {0};

    if (lua_pcall(L, argument_count, 0, MESSAGE_HANDLER) == LUA_OK)
        return true;
    buffer_add_escaped(&message, text_of(lua_tostring(L, -1)));
    fail(script->error, "%s", buffer_string(&message));
    buffer_free(&message);
    lua_pop(L, 1);
    return false;
}

static void find_handlers(lua_State *L)
{
    struct script *script = script_of(L);
    bool has_right = script->scope.type.visible >> script->right & 1;

    for (enum handler handler = ON_LEFT; handler < HANDLER_COUNT; handler++) {
        bool is_needed = handler == ON_LEFT || (handler == ON_RIGHT && has_right);
        int type = lua_getglobal(L, handler_names[handler]);

        if (type != LUA_TFUNCTION && (is_needed || type != LUA_TNIL))
            luaL_error(L, "%s: the script must define the function %s", script->path,
                       handler_names[handler]);
        script->handlers[handler] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
}

static int run_top_level(lua_State *L)
{
    open_sandbox(L);
    open_records(L);
    open_emit(L);
    open_timers(L);
    lua_newtable(L);
    lua_setglobal(L, "shared");
    if (luaL_loadfilex(L, script_of(L)->path, "t") != LUA_OK)
        return lua_error(L);
    lua_call(L, 0, 0);
    find_handlers(L);
    declare_main_output(L);
    return 0;
}

bool script_load(struct script *script, const char *path, struct row_type type, size_t right,
                 int64_t ttl, struct error *error)
{
    *script = (struct script){.now = TIME_MIN,
                              .api = xmalloc(sizeof(struct lua_api)),
                              .path = path,
                              .error = error,
                              .context = type.intakes->context,
                              .ttl = ttl,
                              .right = right};
    keyed_init(&script->keyed, type.intakes->input.seed);
    scope_init(&script->scope, type, error);
    view_init(&script->view, script->context->budget);
    if (!library_load(SONAME_LUA, LUA_FUNCTIONS(LIBRARY_NAME), script->api, error))
        return false;

    lua_State *L = script->lua = script->api->lua_newstate(blocks_resize, &script->blocks);
    *(struct script **)lua_getextraspace(L) = script;
    lua_pushcfunction(L, locate_error);
    lua_newtable(L);
    lua_pushcfunction(L, run_top_level);
    return script->is_loaded = script_call(script, 0);
}

void script_free(struct script *script)
{
    lua_State *L = script->lua;

    if (L)
        lua_close(L);
    blocks_free(&script->blocks);
    for (size_t i = 0; i < script->output_count; i++)
        free(script->outputs[i].name);
    free(script->outputs);
    free(script->api);
    free(script->slots);
    keyed_free(&script->keyed);
    scope_free(&script->scope);
    view_free(&script->view);
    buffer_free(&script->json);
    buffer_free(&script->bare);
    buffer_free(&script->made);
}

static void drop_state(struct script *script, struct cell *state)
{
    lua_State *L = script->lua;

    luaL_unref(L, LUA_REGISTRYINDEX, state->number);
    keyed_remove(&script->keyed, state);
}

static void move_to(struct script *script, int64_t now)
{
    script->now = MAX(script->now, now);
    for (struct cell *oldest; script->ttl != TIME_MAX &&
                              (oldest = TAILQ_FIRST(&script->keyed.states)) &&
                              time_add(oldest->time, script->ttl) < script->now;)
        drop_state(script, oldest);
}

/* Pushes the key's state and the handler. Returns the state's cell, if it has one. */
static struct cell *begin_call(struct script *script, enum handler handler, struct text key)
{
    lua_State *L = script->lua;
    struct cell *state = keyed_find(&script->keyed, KEY_STATE, key, 0);

    script->key = key;
    if (state)
        lua_rawgeti(L, LUA_REGISTRYINDEX, state->number);
    else
        lua_pushvalue(L, SPARE_STATE);
    lua_rawgeti(L, LUA_REGISTRYINDEX, script->handlers[handler]);
    return state;
}

/* Of the state at the top. lua_next passes over every slot that has been emptied, so a long queue
 * that is served from the front would take quadratic time. Its front is looked for first. */
static bool has_content(lua_State *L, struct cell *state)
{
    for (lua_Integer step = 0; state && step < state->front; step = 2 * step + 1) {
        if (lua_rawgeti(L, -1, state->front + step) != LUA_TNIL) {
            state->front += (uint32_t)step;
            return true;
        }
        lua_pop(L, 1);
    }
    lua_pushnil(L);
    if (!lua_next(L, -2))
        return false;
    if (state)
        state->front = lua_isinteger(L, -2) ? (uint32_t)lua_tointeger(L, -2) : 0;
    return true;
}

/* A state is kept for as long as there is something in it. */
static void end_call(struct script *script, struct cell *state)
{
    lua_State *L = script->lua;
    bool is_empty = !has_content(L, state);

    lua_settop(L, SPARE_STATE);
    if (state && is_empty) {
        drop_state(script, state);
    } else if (!state && !is_empty) {
        keyed_add(&script->keyed, KEY_STATE, script->key, script->now)->number =
            luaL_ref(L, LUA_REGISTRYINDEX);
        lua_createtable(L, 0, STATE_ROOM);
    }
}

bool script_wants(const struct script *script, const struct record *record)
{
    return !(record->flags & RECORD_NO_KEY) || script->handlers[ON_KEYLESS] != LUA_REFNIL;
}

static bool take_keyless(struct script *script, const struct record *record)
{
    lua_State *L = script->lua;

    script->key = (struct text){0};
    lua_rawgeti(L, LUA_REGISTRYINDEX, script->handlers[ON_KEYLESS]);
    push_record(L, record);
    lua_pushstring(L, record_side(record) == LEFT ? "left" : "right");
    return script_call(script, 2);
}

static bool take_keyed(struct script *script, const struct record *record)
{
    lua_State *L = script->lua;
    struct cell *state = begin_call(script, (enum handler)record_side(record), record_key(record));

    if (state && script->ttl != TIME_MAX)
        keyed_use(&script->keyed, state, script->now);
    push_record(L, record);
    lua_pushvalue(L, -3);
    push_time(L, record->time);

    bool is_done = script_call(script, 3);
    end_call(script, state);
    return is_done;
}

void script_take(struct script *script, const struct record *record)
{
    move_to(script, record->time);
    script->generation = 0;
    if (!(record->flags & RECORD_NO_KEY ? take_keyless : take_keyed)(script, record))
        fail_at(script->error, PLACE, PLACE_OF(&script->context->catalog, record));
}

static void fire_first(struct script *script, enum cell_kind clock)
{
    lua_State *L = script->lua;
    struct cell *timer = keyed_take_first(&script->keyed, clock);

    if (clock == EVENT_TIMER)
        move_to(script, timer->time);
    script->generation = timer->number + 1;

    struct cell *state = begin_call(script, ON_TIMER, cell_key(timer));
    lua_pushinteger(L, timer->time);
    lua_pushvalue(L, -3);
    lua_pushboolean(L, clock == WALL_TIMER);
    if (!script_call(script, 3))
        fail_at(script->error, "the timer of %s for the key %s", time_spell(timer->time).string,
                quote(cell_key(timer)).string);
    else if (script->generation > MOST_GENERATIONS)
        fail(script->error, "%s: timers have set one another 100,000 times %s", script->path,
             script->has_ended
                 ? "since the input ended; set the next only while there is work for it"
                 : "with no time passing; set the next for a later time");
    end_call(script, state);
    free(timer);
}

static bool has_timer_before(struct script *script, enum cell_kind clock, int64_t time)
{
    return !failed(script->error) && keyed_first_time(&script->keyed, clock) < time;
}

void script_advance(struct script *script, int64_t now)
{
    script->has_ended = now == TIME_MAX;
    for (;;) {
        if (has_timer_before(script, EVENT_TIMER, now))
            fire_first(script, EVENT_TIMER);
        else if (script->has_ended && has_timer_before(script, WALL_TIMER, now))
            fire_first(script, WALL_TIMER);
        else
            break;
    }
    if (now < BEFORE_THE_END && !failed(script->error))
        move_to(script, now);
}

void script_tick(struct script *script)
{
    int64_t now = clock_read(CLOCK_REALTIME);
    uint64_t newest = script->keyed.order;

    /* One that is set now waits for the next tick, so that the input gets its turn. */
    while (has_timer_before(script, WALL_TIMER, now) &&
           script->keyed.timers[WALL_TIMER].at->position.order < newest) {
        fire_first(script, WALL_TIMER);
        script_advance(script, script->now);
    }

    int64_t wait = time_subtract(keyed_first_time(&script->keyed, WALL_TIMER), now);
    script->context->patience = MIN(script->context->patience, MAX(wait, 0));
}
#endif
