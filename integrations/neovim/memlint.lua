vim.lsp.config('memlint', {
  cmd = { 'memlint', 'server' },
  filetypes = { 'markdown' },
  root_markers = { '.git' },
})
vim.lsp.enable('memlint')
