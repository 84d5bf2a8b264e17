-- For Neovim 0.11 or later. Copy it to ~/.config/nvim/plugin/clsl.lua.

vim.filetype.add({ extension = { clsl = "clsl" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "clsl",
  callback = function()
    vim.cmd("runtime! ftplugin/lisp.vim")
    vim.cmd("setlocal syntax=lisp expandtab autoindent")
  end,
})

vim.lsp.config("clsl", {
  cmd = { "clsl", "lsp" },
  filetypes = { "clsl", "rust" },
  root_markers = { "Cargo.lock", ".git" },
})
vim.lsp.enable("clsl")
