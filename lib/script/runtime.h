/* Lua's C interface, through a library that is loaded at first use. Wherever the state is named L,
 * its functions and macros are written as the Lua manual has them. */
#ifndef TJOIN_SCRIPT_RUNTIME_H
#define TJOIN_SCRIPT_RUNTIME_H

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include "base/library.h"
#include "script/script.h"

/* clang-format off */
#define LUA_FUNCTIONS(F) \
    F(luaL_argerror) F(luaL_checkinteger) F(luaL_checklstring) F(luaL_checkstack) \
    F(luaL_checktype) F(luaL_error) F(luaL_loadbufferx) F(luaL_loadfilex) F(luaL_ref) \
    F(luaL_requiref) F(luaL_tolstring) F(luaL_typeerror) F(luaL_unref) F(lua_callk) F(lua_close) \
    F(lua_compare) F(lua_copy) F(lua_createtable) F(lua_error) F(lua_getglobal) F(lua_getinfo) \
    F(lua_getmetatable) F(lua_getstack) F(lua_gettop) F(lua_isinteger) F(lua_isstring) \
    F(lua_newstate) F(lua_newuserdatauv) F(lua_next) F(lua_pcallk) F(lua_pushboolean) \
    F(lua_pushcclosure) F(lua_pushfstring) F(lua_pushinteger) F(lua_pushlightuserdata) \
    F(lua_pushlstring) F(lua_pushnil) F(lua_pushnumber) F(lua_pushstring) F(lua_pushvalue) \
    F(lua_rawget) F(lua_rawgeti) F(lua_rawlen) F(lua_rawset) F(lua_rawseti) F(lua_setfield) \
    F(lua_setglobal) F(lua_setmetatable) F(lua_settop) F(lua_toboolean) F(lua_tointegerx) \
    F(lua_tolstring) F(lua_tonumberx) F(lua_touserdata) F(lua_type) F(lua_typename) \
    F(luaopen_base) F(luaopen_math) F(luaopen_string) F(luaopen_table) F(luaopen_utf8)
/* clang-format on */

struct lua_api {
    LUA_FUNCTIONS(LIBRARY_POINTER)
};

static inline struct script *script_of(lua_State *L)
{
    return *(struct script **)lua_getextraspace(L);
}

#define luaL_argerror (script_of(L)->api->luaL_argerror)
#define luaL_checkinteger (script_of(L)->api->luaL_checkinteger)
#define luaL_checklstring (script_of(L)->api->luaL_checklstring)
#define luaL_checkstack (script_of(L)->api->luaL_checkstack)
#define luaL_checktype (script_of(L)->api->luaL_checktype)
#define luaL_error (script_of(L)->api->luaL_error)
#define luaL_loadbufferx (script_of(L)->api->luaL_loadbufferx)
#define luaL_loadfilex (script_of(L)->api->luaL_loadfilex)
#define luaL_ref (script_of(L)->api->luaL_ref)
#define luaL_requiref (script_of(L)->api->luaL_requiref)
#define luaL_tolstring (script_of(L)->api->luaL_tolstring)
#define luaL_typeerror (script_of(L)->api->luaL_typeerror)
#define luaL_unref (script_of(L)->api->luaL_unref)
#define lua_callk (script_of(L)->api->lua_callk)
#define lua_close (script_of(L)->api->lua_close)
#define lua_compare (script_of(L)->api->lua_compare)
#define lua_copy (script_of(L)->api->lua_copy)
#define lua_createtable (script_of(L)->api->lua_createtable)
#define lua_error (script_of(L)->api->lua_error)
#define lua_getglobal (script_of(L)->api->lua_getglobal)
#define lua_getinfo (script_of(L)->api->lua_getinfo)
#define lua_getmetatable (script_of(L)->api->lua_getmetatable)
#define lua_getstack (script_of(L)->api->lua_getstack)
#define lua_gettop (script_of(L)->api->lua_gettop)
#define lua_isinteger (script_of(L)->api->lua_isinteger)
#define lua_isstring (script_of(L)->api->lua_isstring)
#define lua_newuserdatauv (script_of(L)->api->lua_newuserdatauv)
#define lua_next (script_of(L)->api->lua_next)
#define lua_pcallk (script_of(L)->api->lua_pcallk)
#define lua_pushboolean (script_of(L)->api->lua_pushboolean)
#define lua_pushcclosure (script_of(L)->api->lua_pushcclosure)
#define lua_pushfstring (script_of(L)->api->lua_pushfstring)
#define lua_pushinteger (script_of(L)->api->lua_pushinteger)
#define lua_pushlightuserdata (script_of(L)->api->lua_pushlightuserdata)
#define lua_pushlstring (script_of(L)->api->lua_pushlstring)
#define lua_pushnil (script_of(L)->api->lua_pushnil)
#define lua_pushnumber (script_of(L)->api->lua_pushnumber)
#define lua_pushstring (script_of(L)->api->lua_pushstring)
#define lua_pushvalue (script_of(L)->api->lua_pushvalue)
#define lua_rawget (script_of(L)->api->lua_rawget)
#define lua_rawgeti (script_of(L)->api->lua_rawgeti)
#define lua_rawlen (script_of(L)->api->lua_rawlen)
#define lua_rawset (script_of(L)->api->lua_rawset)
#define lua_rawseti (script_of(L)->api->lua_rawseti)
#define lua_setfield (script_of(L)->api->lua_setfield)
#define lua_setglobal (script_of(L)->api->lua_setglobal)
#define lua_setmetatable (script_of(L)->api->lua_setmetatable)
#define lua_settop (script_of(L)->api->lua_settop)
#define lua_toboolean (script_of(L)->api->lua_toboolean)
#define lua_tointegerx (script_of(L)->api->lua_tointegerx)
#define lua_tolstring (script_of(L)->api->lua_tolstring)
#define lua_tonumberx (script_of(L)->api->lua_tonumberx)
#define lua_touserdata (script_of(L)->api->lua_touserdata)
#define lua_type (script_of(L)->api->lua_type)
#define lua_typename (script_of(L)->api->lua_typename)
#define luaopen_base (script_of(L)->api->luaopen_base)
#define luaopen_math (script_of(L)->api->luaopen_math)
#define luaopen_string (script_of(L)->api->luaopen_string)
#define luaopen_table (script_of(L)->api->luaopen_table)
#define luaopen_utf8 (script_of(L)->api->luaopen_utf8)

#endif
