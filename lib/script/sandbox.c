/* What a script has of Lua's library: nothing that reaches outside, loads code, or shows an
 * address, the time or the work of the collector. */
#include "script/script.h"

#ifdef SONAME_LUA
#include "script/inside.h"

static const char amendments[] =
    "collectgarbage, dofile, load, loadfile, print, warn, string.dump = nil\n"
    "local error, getmetatable, rawget, select, type = error, getmetatable, rawget, select, type\n"
    "local keys, unpack, find, gsub = table.keys, table.unpack, string.find, string.gsub\n"
    "local format, seed, set, show = string.format, math.randomseed, setmetatable, tostring\n"
    "local addressed = {table = 'table', userdata = 'record', ['function'] = 'function'}\n"

    "local function metafield(value, name)\n"
    "  local meta = getmetatable(value)\n"
    "  return type(meta) == 'table' and rawget(meta, name)\n"
    "end\n"

    "local function hide(value)\n"
    "  local name = addressed[type(value)]\n"
    "  return name and not metafield(value, '__tostring') and name or value\n"
    "end\n"

    "function tostring(value) return show(hide(value)) end\n"

    "function string.format(pattern, ...)\n"
    "  if find(pattern, 'p', 1, true) and find(gsub(pattern, '%%%%', ''), '%%[-%d]*p') then\n"
    "    error('%p would differ from run to run', 0)\n"
    "  end\n"
    "  local values, count = {...}, select('#', ...)\n"
    "  for i = 1, count do values[i] = hide(values[i]) end\n"
    "  return format(pattern, unpack(values, 1, count))\n"
    "end\n"

    "function pairs(t)\n"
    "  local own = metafield(t, '__pairs')\n"
    "  if own then return own(t) end\n"
    "  if type(t) ~= 'table' then error('pairs takes a table; a record has fields()', 0) end\n"
    "  local list, i = keys(t), 0\n"
    "  return function()\n"
    "    repeat i = i + 1 until list[i] == nil or rawget(t, list[i]) ~= nil\n"
    "    return list[i], rawget(t, list[i])\n"
    "  end\n"
    "end\n"

    "function setmetatable(t, meta)\n"
    "  if type(meta) == 'table' and (rawget(meta, '__gc') ~= nil or rawget(meta, '__mode')) then\n"
    "    error('__gc and __mode would act differently from run to run', 0)\n"
    "  end\n"
    "  return set(t, meta)\n"
    "end\n"

    "function math.randomseed(a, b) return seed(a or 0, b or 0) end\n"
    "math.randomseed()\n";

void open_sandbox(lua_State *L)
{
    const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                  {LUA_STRLIBNAME, luaopen_string},
                                  {LUA_TABLIBNAME, luaopen_table},
                                  {LUA_MATHLIBNAME, luaopen_math},
                                  {LUA_UTF8LIBNAME, luaopen_utf8}};

    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        lua_pop(L, 1);
    }
    open_order(L);
    if (luaL_loadbufferx(L, amendments, sizeof amendments - 1, "=" SANDBOX_NAME, "t") != LUA_OK)
        lua_error(L);
    lua_call(L, 0, 0);
}
#endif
