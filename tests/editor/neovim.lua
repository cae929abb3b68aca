-- Drives the language server from headless Neovim, set up by the very lines that docs/editors.md gives.
-- The script's argument is the one position encoding that Neovim is to offer. Each line that is asked about
-- has letters on which the encodings differ.

local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
assert(loadstring(manual:match("```lua\n(.-)```")))()
local encoding = arg[1]
vim.lsp.config("sower", { capabilities = { general = { positionEncodings = { encoding } } } })
vim.cmd("filetype on")

local folder = vim.fn.tempname() .. " Тоғыз"
vim.fn.mkdir(folder)
local prefix = 'omits "Awélé 播棋 𝔸"; '
vim.fn.writefile({ 'extends "kalah"', prefix .. "define түздық as own 1" }, folder .. "/parent.sow")
vim.fn.writefile({ 'extends "parent"', prefix .. "stuck pases", prefix .. "move { from түздық }" }, folder .. "/my.sow")
vim.cmd.edit(vim.fn.fnameescape(folder .. "/my.sow"))
local buffer = vim.api.nvim_get_current_buf()

local function expect(what, found, wanted)
  assert(vim.deep_equal(found, wanted), what .. ": " .. vim.inspect(found) .. " is not " .. vim.inspect(wanted))
  io.write("ok  ", what, "\n")
end

local function await(what, condition)
  assert(vim.wait(30000, condition, 20), "no " .. what .. " came")
end

local function line(number)
  return vim.api.nvim_buf_get_lines(buffer, number - 1, number, true)[1]
end

local function put_cursor(number, word)
  vim.api.nvim_win_set_cursor(0, { number, line(number):find(word, 1, true) - 1 })
end

local function ask(method)
  local client = vim.lsp.get_clients({ bufnr = buffer })[1]
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  return client:request_sync("textDocument/" .. method, params, 30000, buffer).result
end

local function fix(title)
  local before = vim.b.changedtick
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find(title, 1, true) ~= nil
    end,
  })
  await("edit", function()
    return vim.b.changedtick ~= before
  end)
end

await("diagnostic", function()
  return #vim.diagnostic.get(buffer) > 0
end)
expect("encoding", vim.lsp.get_clients({ bufnr = buffer })[1].offset_encoding, encoding)
local diagnostic = vim.diagnostic.get(buffer)[1]
expect("diagnostic", { diagnostic.lnum, line(2):sub(diagnostic.col + 1, diagnostic.end_col) }, { 1, "pases" })

put_cursor(2, "pases")
local labels = vim.tbl_map(function(item)
  return item.label
end, ask("completion"))
table.sort(labels)
expect("completion", labels, { "ends", "loses", "passes", "wins" })

fix("Change to")
expect("quick fix of a misspelling", line(2), prefix .. "stuck passes")
await("clean bill", function()
  return #vim.diagnostic.get(buffer) == 0
end)

put_cursor(2, "stuck")
local hover = ask("hover")
local column = vim.str_byteindex(line(2), encoding, hover.range.start.character)
expect("hover", { hover.contents.value:match("has no move"), column }, { "has no move", #prefix })

await("colour", function()
  return #(vim.lsp.semantic_tokens.get_at_pos(buffer, 2, #prefix) or {}) > 0
end)
local token = vim.lsp.semantic_tokens.get_at_pos(buffer, 2, #prefix)[1]
expect("highlighting", { token.type, token.start_col, token.end_col }, { "keyword", #prefix, #prefix + #"move" })

fix("tie draws")
expect("quick fix of an open question", line(4):match("^tie draws +@editor") ~= nil, true)

vim.lsp.buf.format({ timeout_ms = 30000 })
expect("formatting", { line(3), line(5) }, { "stuck passes", "move { from түздық }" })

put_cursor(5, "түздық")
vim.o.hidden = true
vim.lsp.buf.definition()
await("jump", function()
  return vim.api.nvim_get_current_buf() ~= buffer
end)
expect("definition", { vim.fn.expand("%:t"), vim.api.nvim_win_get_cursor(0) }, { "parent.sow", { 2, #prefix } })
