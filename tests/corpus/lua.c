/* Lua: a script indexes the words of a text, builds and folds trees, and joins strings. */
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>
#include <time.h>

#include "inputs.h"

enum { LINES = 400 };

static const char script[] =
    "local lines = ...\n"
    "local index, words = {}, {}\n"
    "for number = 1, lines do\n"
    "  local line = {}\n"
    "  for i = 1, 3 + random(8) do line[i] = word() end\n"
    "  for pair in table.concat(line, ' '):gmatch('%a+ %a+') do\n"
    "    if not index[pair] then index[pair] = {}; words[#words + 1] = pair end\n"
    "    table.insert(index[pair], {line = number, label = pair:upper() .. '#' .. number})\n"
    "  end\n"
    "end\n"
    "local function tree(depth)\n"
    "  if depth == 0 or random(16) == 0 then return {value = random(100)} end\n"
    "  return {tree(depth - 1), tree(depth - 1)}\n"
    "end\n"
    "local function fold(node, f)\n"
    "  return node.value and f(node.value) or fold(node[1], f) + fold(node[2], f)\n"
    "end\n"
    "local report = {}\n"
    "for i, pair in ipairs(words) do\n"
    "  local weight = #index[pair]\n"
    "  local sum = fold(tree(i % 4), function(value) return value * weight end)\n"
    "  report[i] = string.format('%s %d', index[pair][weight].label, sum)\n"
    "end\n"
    "return table.concat(report, '\\n')\n";

/* Lua seeds its hashes from the time. */
time_t __wrap_time(time_t *now)
{
    (void)now;
    return 0;
}

static int random_below(lua_State *lua)
{
    lua_pushinteger(lua, next_random() % (uint32_t)luaL_checkinteger(lua, 1));
    return 1;
}

static int word(lua_State *lua)
{
    lua_pushstring(lua, next_word());
    return 1;
}

int main(int argc, char **argv)
{
    int lines = configure(argc, argv, LINES);
    lua_State *lua = luaL_newstate();
    CHECK(lua);
    luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
    luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
    luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
    lua_register(lua, "random", random_below);
    lua_register(lua, "word", word);

    CHECK(luaL_loadstring(lua, script) == LUA_OK);
    lua_pushinteger(lua, lines);
    CHECK(lua_pcall(lua, 1, 1, 0) == LUA_OK);
    size_t size;
    const char *report = lua_tolstring(lua, -1, &size);
    printf("report %zu %08x\n", size, checksum(report, size));
    lua_close(lua);
    return 0;
}
