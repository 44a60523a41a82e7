/* Records as a script sees them: the only userdata it can hold. A field is looked for when it is
 * asked for, by the rules of expressions. */
#include "script/script.h"

#ifdef SONAME_LUA
#include "script/inside.h"

struct held {
    uint64_t number; /* unlike its address, never used again */
    struct record record;
};

void push_record(lua_State *L, const struct record *record)
{
    struct script *script = script_of(L);
    struct held *held = lua_newuserdatauv(L, sizeof held->number + record->size + PADDING, 0);

    held->number = ++script->record_count;
    memcpy((char *)held + offsetof(struct held, record), record, record->size);
    lua_rawgeti(L, LUA_REGISTRYINDEX, script->record_metatable);
    lua_setmetatable(L, -2);
}

const struct record *to_record(lua_State *L, int index)
{
    const struct held *held = lua_touserdata(L, index);

    return held ? &held->record : NULL;
}

static const struct held *check_held(lua_State *L)
{
    const struct held *held = lua_touserdata(L, 1);

    luaL_argexpected(L, held, 1, "record");
    return held;
}

static const struct row *open_row(lua_State *L)
{
    struct script *script = script_of(L);
    const struct held *held = check_held(L);

    if (script->opened != held->number) {
        script->opened = held->number;
        row_set_alone(&script->row, script->right, &held->record);
        memset(script->scope.viewed, 0, sizeof script->scope.viewed);
    }
    return &script->row;
}

/* The upvalue has the reference of each name that has been asked for. */
static int resolve_name(lua_State *L)
{
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL) {
        lua_pushvalue(L, 2);
        lua_pushinteger(L, scope_resolve(&script_of(L)->scope, check_text(L, 2), "--script"));
        lua_copy(L, -1, -3);
        lua_rawset(L, lua_upvalueindex(1));
    }
    return (int)lua_tointeger(L, -1);
}

static int get_field(lua_State *L)
{
    size_t input;
    struct value value = scope_field(&script_of(L)->scope, resolve_name(L), open_row(L), &input);

    if (value_is_null(value))
        lua_pushnil(L);
    else
        push_text(L, value_text(value));
    return 1;
}

static int refuse_change(lua_State *L)
{
    return luaL_error(L, "a record can't be changed; emit a table instead");
}

static int list_fields(lua_State *L)
{
    struct script *script = script_of(L);
    const struct row *row = open_row(L);
    struct names names = {0};

    for (size_t i = 0; i <= script->right; i++) {
        if (!row->parts[i])
            continue;
        view_open(&script->view, &catalog_origin(&script->context->catalog, row->parts[i])->dialect,
                  row->parts[i]);
        view_add_names(&script->view, &names);
    }
    lua_createtable(L, (int)names.count, 0);
    for (size_t i = 0; i < names.count; i++) {
        push_text(L, names.at[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    names_free(&names);
    return 1;
}

static int get_time(lua_State *L)
{
    push_time(L, check_held(L)->record.time);
    return 1;
}

static int is_tombstone(lua_State *L)
{
    lua_pushboolean(L, check_held(L)->record.flags & RECORD_TOMBSTONE);
    return 1;
}

static void keep_field(struct input *input, struct text name)
{
    input_slot(input, input_field(input, name, NULL));
}

/* Those that are not in a record's text need slots, before anything is read. */
static void keep_added_fields(struct input *input)
{
    static const char *const of_kafka[] = {"kafka.topic", "kafka.partition", "kafka.offset",
                                           KAFKA_TIME, KAFKA_KEY};

    for (size_t i = 0; i < input->names.count; i++)
        if (input->fields[i].is_computed)
            input_slot(input, (int)i);
    for (size_t i = 0; input->options.format.format == FORMAT_KAFKA && i < COUNT_OF(of_kafka); i++)
        keep_field(input, text_of(of_kafka[i]));
    if (input->options.format.is_debezium) {
        keep_field(input, TEXT("debezium.op"));
        keep_field(input, TEXT(DEBEZIUM_TIME));
    }
}

void open_records(lua_State *L)
{
    struct script *script = script_of(L);

    for (unsigned inputs = script->scope.type.visible; inputs; inputs &= inputs - 1)
        keep_added_fields(&script->scope.type.intakes[__builtin_ctz(inputs)].input);
    scope_make_late(&script->scope);

    lua_newtable(L);
    lua_newtable(L);
    lua_pushcclosure(L, get_field, 1);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, refuse_change);
    lua_setfield(L, -2, "__newindex");
    lua_pushstring(L, "record");
    lua_setfield(L, -2, "__name");
    lua_pushstring(L, "record");
    lua_setfield(L, -2, "__metatable");
    script->record_metatable = luaL_ref(L, LUA_REGISTRYINDEX);

    lua_register(L, "fields", list_fields);
    lua_register(L, "time_of", get_time);
    lua_register(L, "is_tombstone", is_tombstone);
}
#endif
