/* A script's state as records, and back. tjoin-state(5) has the encoding. Tables and records are
 * numbered as they are first met, so one that is held in two places still is afterwards. */
#include "script/script.h"

#ifdef SONAME_LUA
#include <stdlib.h>

#include "script/inside.h"

enum { MOST_DEPTH = 1000 };
enum { NOTE_SHARED = KEY_STATE + 1 }; /* the other notes are cells */
enum { TABLES, RECORDS };
enum { NUMBERS = 2 }; /* on the stack while saving: of each table and record that has been met */

struct saver {
    struct sink *sink;
    lua_Integer counts[2];
    struct buffer note;
    struct buffer path; /* of the value, for messages */
    struct buffer room;
};

static void add_tagged(struct saver *saver, char tag, const void *eight_bytes)
{
    buffer_add_char(&saver->note, tag);
    buffer_add(&saver->note, eight_bytes, 8);
}

static void refuse(lua_State *L, struct saver *saver, const char *what)
{
    luaL_error(L, "%s: --state can't save %s, which %s", script_of(L)->path,
               quote(buffer_text(&saver->path)).string, what);
}

/* Gives the value at the top a number, unless it has one, and returns whether it did. */
static bool number_value(lua_State *L, lua_Integer *count, lua_Integer *number)
{
    lua_pushvalue(L, -1);
    bool is_new = lua_rawget(L, NUMBERS) == LUA_TNIL;

    *number = is_new ? ++*count : lua_tointeger(L, -1);
    lua_copy(L, -2, -1);
    lua_pushinteger(L, *number);
    lua_rawset(L, NUMBERS);
    return is_new;
}

static void add_value(lua_State *L, struct saver *saver, int depth);

static void add_table(lua_State *L, struct saver *saver, int depth)
{
    int table = lua_gettop(L);
    size_t path_size = saver->path.size;

    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (depth > MOST_DEPTH)
        refuse(L, saver, "is nested over 1,000 deep");
    if (lua_getmetatable(L, table))
        refuse(L, saver, "has a metatable");
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        if (lua_type(L, -2) > LUA_TSTRING)
            refuse(L, saver, "has a key that is no string, number or boolean");

    lua_Integer count = push_sorted_keys(L, table);
    add_tagged(saver, '{', &count);
    for (lua_Integer i = 1; i <= count; i++, saver->path.size = path_size) {
        lua_rawgeti(L, table + 1, i);
        buffer_add_char(&saver->path, '.');
        buffer_add_text(&saver->path, text_of(luaL_tolstring(L, -1, NULL)));
        lua_copy(L, -2, -1);
        add_value(L, saver, depth);
        lua_rawget(L, table);
        add_value(L, saver, depth + 1);
    }
    lua_pop(L, 1);
}

/* Pops a value. */
static void add_value(lua_State *L, struct saver *saver, int depth)
{
    int type = lua_type(L, -1);
    lua_Integer number;

    if (type == LUA_TBOOLEAN) {
        add_tagged(saver, 'b', &(lua_Integer){lua_toboolean(L, -1)});
    } else if (lua_isinteger(L, -1)) {
        add_tagged(saver, 'i', &(lua_Integer){lua_tointeger(L, -1)});
    } else if (type == LUA_TNUMBER) {
        add_tagged(saver, 'f', &(lua_Number){lua_tonumber(L, -1)});
    } else if (type == LUA_TSTRING) {
        add_tagged(saver, 's', &(uint64_t){lua_rawlen(L, -1)});
        buffer_add_text(&saver->note, check_text(L, -1));
    } else if (type == LUA_TUSERDATA) {
        if (number_value(L, &saver->counts[RECORDS], &number))
            saver->sink->write(saver->sink, &(struct row){.parts = {to_record(L, -1)}});
        add_tagged(saver, 'r', &number);
    } else if (type != LUA_TTABLE) {
        refuse(L, saver, "is a function");
    } else if (number_value(L, &saver->counts[TABLES], &number)) {
        add_table(L, saver, depth);
    } else {
        add_tagged(saver, 't', &number);
    }
    lua_pop(L, 1);
}

/* If it is given a name, the note has the value at the top. */
static void write_note(lua_State *L, struct saver *saver, int kind, struct text key, int64_t time,
                       const char *name)
{
    saver->note.size = saver->path.size = 0;
    buffer_add_char(&saver->note, (char)kind);
    if (name) {
        buffer_add_text(&saver->path, text_of(name));
        add_value(L, saver, 1);
    }
    if (saver->note.size > RECORD_MAX_SIZE)
        refuse(L, saver, "is over 512 MiB");

    struct draft draft = {
        .time = time, .flags = RECORD_MARKED, .raw = buffer_text(&saver->note), .key = key};
    saver->sink->write(saver->sink, &(struct row){.parts = {make_record(&saver->room, &draft)}});
}

static int save(lua_State *L)
{
    struct keyed *keyed = &script_of(L)->keyed;
    struct saver *saver = lua_touserdata(L, 1);

    lua_newtable(L);
    if (lua_getglobal(L, "shared") != LUA_TTABLE)
        luaL_error(L, "%s: --state needs shared to be a table", script_of(L)->path);
    write_note(L, saver, NOTE_SHARED, TEXT(""), script_of(L)->now, "shared");
    for (struct cell *state = TAILQ_FIRST(&keyed->states); state;
         state = TAILQ_NEXT(state, by_use)) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, state->number);
        write_note(L, saver, KEY_STATE, cell_key(state), state->time, "state");
    }
    for (int clock = EVENT_TIMER; clock <= WALL_TIMER; clock++) {
        while (keyed_first_time(keyed, clock) != TIME_MAX) {
            struct cell *timer = keyed_take_first(keyed, clock);

            write_note(L, saver, clock, cell_key(timer), timer->time, NULL);
            free(timer);
        }
    }
    return 0;
}

void script_save(struct script *script, struct sink *sink)
{
    lua_State *L = script->lua;
    struct saver saver = {.sink = sink};

    lua_pushcfunction(L, save);
    lua_pushlightuserdata(L, &saver);
    script_call(script, 1);
    buffer_free(&saver.note);
    buffer_free(&saver.path);
    buffer_free(&saver.room);
}

static struct text take_bytes(lua_State *L, struct text *note, uint64_t size)
{
    struct text bytes = {note->data, size};

    if (size > note->size)
        luaL_error(L, "the script's state is damaged");
    *note = text_after(*note, size);
    return bytes;
}

/* Gives the value at the top the next number in a list. */
static void enlist(lua_State *L, int list)
{
    lua_rawgeti(L, LUA_REGISTRYINDEX, script_of(L)->restored[list]);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 1);
}

/* A table is made, unless `into` is the index of one to fill. */
static void push_value(lua_State *L, struct text *note, int into)
{
    char tag = *take_bytes(L, note, 1).data;
    union {
        lua_Integer integer;
        lua_Number real;
    } number;

    luaL_checkstack(L, LUA_MINSTACK, NULL);
    memcpy(&number, take_bytes(L, note, sizeof number).data, sizeof number);
    if (tag == 'b') {
        lua_pushboolean(L, number.integer != 0);
    } else if (tag == 'i') {
        lua_pushinteger(L, number.integer);
    } else if (tag == 'f') {
        lua_pushnumber(L, number.real);
    } else if (tag == 's') {
        push_text(L, take_bytes(L, note, (uint64_t)number.integer));
    } else if (tag != '{') {
        lua_rawgeti(L, LUA_REGISTRYINDEX, script_of(L)->restored[tag == 'r' ? RECORDS : TABLES]);
        lua_rawgeti(L, -1, number.integer);
        lua_replace(L, -2);
    } else {
        into ? lua_pushvalue(L, into) : lua_newtable(L);
        for (enlist(L, TABLES); number.integer-- > 0; lua_rawset(L, -3)) {
            push_value(L, note, 0);
            push_value(L, note, 0);
        }
    }
}

/* In place, as the top of the script may have given the table another name. */
static void restore_shared(lua_State *L, struct text note)
{
    if (lua_getglobal(L, "shared") != LUA_TTABLE)
        luaL_error(L, "--state needs shared to be a table");

    int shared = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, shared); lua_rawset(L, shared)) {
        lua_copy(L, -2, -1);
        lua_pushnil(L);
    }
    push_value(L, &note, shared);
}

static int restore(lua_State *L)
{
    struct script *script = script_of(L);
    const struct record *record = lua_touserdata(L, 1);
    struct text note = record_raw(record);

    if (!(record->flags & RECORD_MARKED)) {
        push_record(L, record);
        enlist(L, RECORDS);
        return 0;
    }

    int kind = (unsigned char)*take_bytes(L, &note, 1).data;
    if (kind >= NOTE_SHARED) {
        script->now = record->time;
        restore_shared(L, note);
    } else if (kind == KEY_STATE) {
        push_value(L, &note, 0);
        keyed_add(&script->keyed, kind, record_key(record), record->time)->number =
            luaL_ref(L, LUA_REGISTRYINDEX);
    } else if (script->handlers[ON_TIMER] != LUA_REFNIL) {
        keyed_add(&script->keyed, kind, record_key(record), record->time);
    } else {
        luaL_error(L, "it has timers, and %s has no function on_timer", script->path);
    }
    return 0;
}

void script_restore(struct script *script, const struct record *record)
{
    lua_State *L = script->lua;

    for (int list = TABLES; list <= RECORDS && !script->restored[RECORDS]; list++) {
        lua_newtable(L);
        script->restored[list] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    lua_pushcfunction(L, restore);
    lua_pushlightuserdata(L, (void *)record);
    script_call(script, 1);
}
#endif
