-- Connects Neovim's buffers to `ferry lsp`. One server has them all, so that it sees unsaved text in included files.
local ferry = {}
local client

function ferry.attach()
  if not client or vim.lsp.client_is_stopped(client) then
    client = vim.lsp.start_client({ name = 'ferry', cmd = { 'ferry', 'lsp' } })
  end
  if client then
    vim.lsp.buf_attach_client(0, client)
    vim.bo.omnifunc = 'v:lua.vim.lsp.omnifunc'
  end
end

return ferry
