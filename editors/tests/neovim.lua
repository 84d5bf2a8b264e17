-- Edits a copy of game/, which is the current folder, with Neovim's own commands.

---@param what string
---@param condition fun(): any
local function await(what, condition)
  assert(vim.wait(20000, condition, 20), "timed out waiting for " .. what)
end

---@param buffer integer
---@return string
local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

vim.cmd.edit("shaders/glow.clsl")
local shader = vim.api.nvim_get_current_buf()
local original = text(shader)
await("the server", function()
  return #vim.lsp.get_clients({ bufnr = shader, method = "textDocument/formatting" }) == 1
end)
assert(vim.fn.synIDattr(vim.fn.synID(2, 4, 1), "name"):find("^lisp"), "let is not coloured")

-- The comment puts characters of two UTF-16 units and four bytes before the mistake.
vim.api.nvim_buf_set_lines(shader, 2, 3, true, { "    #| 💡 |# (vec4 lihgt 1)))" })
local function errors()
  return vim.diagnostic.get(shader, { severity = vim.diagnostic.severity.ERROR })
end
await("a diagnostic", function()
  return #errors() > 0
end)
local found = errors()[1]
local marked = vim.api.nvim_buf_get_text(shader, found.lnum, found.col, 2, found.end_col, {})
assert(#errors() == 1 and marked[1] == "lihgt", vim.inspect(errors()))
assert(found.message:find("LIGHT"), found.message)

vim.fn.search("lihgt")
vim.lsp.buf.code_action({ apply = true, context = { only = { "quickfix" } } })
await("the quick fix", function()
  return text(shader):find("(vec4 light 1)", 1, true) and #vim.diagnostic.get(shader) == 0
end)

vim.lsp.buf.hover()
await("a hover", function()
  return vim.b[shader].lsp_floating_preview
end)
local hover = text(vim.api.nvim_win_get_buf(vim.b[shader].lsp_floating_preview))
assert(hover:find("(light :vec3)", 1, true), hover)

vim.api.nvim_buf_set_lines(shader, 0, -1, true, vim.split(original:gsub("\n +", "\n"), "\n"))
vim.lsp.buf.format({ timeout_ms = 20000 })
assert(text(shader) == original, text(shader))

vim.fn.search("lamp-power")
vim.lsp.buf.rename("watts")
await("the renaming", function()
  return text(shader):find("(lamp-watts of)", 1, true)
end)
vim.cmd.wall()
local rust = table.concat(vim.fn.readfile("src/main.rs"), "\n")
assert(rust:find("(color :vec3) (watts :float))", 1, true), rust)

print("Neovim shows a diagnostic and a hover, and fixes, formats and renames.\n")
