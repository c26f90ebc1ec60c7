-- Edits a grammar in Neovim, whose own client talks to `graft lsp`.
local function check(what, is_so)
  assert(vim.wait(30000, is_so, 10), what)
end

local function run()
  vim.cmd("edit " .. vim.fn.fnameescape(vim.env.GRAFT_SOURCE_DIR .. "/examples/philosophers.graft"))
  local status
  local id = vim.lsp.start_client({ cmd = { vim.env.GRAFT, "lsp" }, on_exit = function(code) status = code end })
  vim.lsp.buf_attach_client(0, id)
  check("the server starts", function() return vim.lsp.get_client_by_id(id) ~= nil and vim.lsp.buf.server_ready() end)

  vim.fn.search("f: \\zsFork")
  vim.lsp.buf.definition()
  check("the cursor goes to the type", function() return vim.fn.getline(".") == "type Fork" end)

  vim.fn.append("$", 'rule odd { p: Phil; "😀é" != ""; p.lefft }')
  check("the typing error is marked", function() return #vim.diagnostic.get(0) == 1 end)
  local problem = vim.diagnostic.get(0)[1]
  assert(vim.fn.getline("$"):sub(problem.col + 1, problem.end_col) == "lefft", vim.inspect(problem))

  local function ask(method)
    return vim.lsp.buf_request_sync(0, "textDocument/" .. method, vim.lsp.util.make_position_params(), 30000)[id].result
  end
  vim.fn.search("lefft")
  local labels = vim.tbl_map(function(item) return item.label end, ask("completion"))
  assert(vim.deep_equal(labels, { "left", "right", "holds" }), vim.inspect(labels))
  vim.cmd("$substitute/lefft/left/")
  check("the mark goes away", function() return #vim.diagnostic.get(0) == 0 end)

  vim.fn.search("rule \\zseat")
  assert(ask("hover").contents.value:find("A philosopher with both forks eats"))
  assert(#vim.lsp.util.symbols_to_items(ask("documentSymbol"), 0) == 11)

  vim.lsp.stop_client(id)
  check("the server ends well", function() return status == 0 end)
end

local is_good, message = pcall(run)
io.stderr:write(message or "")
vim.cmd(is_good and "qall!" or "cquit")
