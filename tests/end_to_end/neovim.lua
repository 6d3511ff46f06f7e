-- Drives a real Neovim as a person would, and writes down what it showed.
-- Arguments: the server's path, and the file to write.
local server, report_file = arg[1], arg[2]
local messages = {}

vim.lsp.config("reox", {
  cmd = { server },
  filetypes = { "rust" },
  root_markers = { "Cargo.toml" },
  handlers = {
    ["window/showMessage"] = function(_, params)
      table.insert(messages, params.message)
    end,
  },
})
vim.lsp.enable("reox")
vim.cmd("filetype on")

local function wait_for(what, condition)
  assert(vim.wait(240000, condition, 20), "still waiting for " .. what .. ": " .. vim.inspect(messages))
end

local function diagnostics(severity)
  return vim.tbl_map(function(each)
    return { line = vim.fn.getline(each.lnum + 1), message = each.message, source = each.source }
  end, vim.diagnostic.get(0, { severity = severity }))
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n") .. "\n"
end

local function job(start)
  messages = {}
  start()
  local function ending()
    return vim.iter(messages):find(function(message)
      return not message:find("without a sandbox")
    end)
  end
  wait_for("the job to end", ending)
  return { message = ending(), text = text() }
end

local function choose(title, at)
  return job(function()
    assert(vim.fn.search("\\V" .. at, "w") > 0, at)
    vim.lsp.buf.code_action({
      apply = true,
      filter = function(action)
        return vim.startswith(action.title, title)
      end,
    })
  end)
end

local report = {}
vim.cmd.edit("src/lib.rs")
wait_for("hints", function()
  return #diagnostics(vim.diagnostic.severity.HINT) > 0
end)
report.untouched = choose("Idiomize: ", "for celsius in")

vim.cmd([[%s/\*reading < 0.0/*reading < -0.25/]])
vim.api.nvim_buf_set_lines(0, 1, 1, true, { "// Unsaved: é🦀" })
report.verified = choose("Idiomize: ", "for reading in")

report.rejected = choose("Idiomize function", "before < after")
wait_for("the warning", function()
  return #diagnostics(vim.diagnostic.severity.WARN) > 0
end)
report.warnings = diagnostics(vim.diagnostic.severity.WARN)

local client = vim.lsp.get_clients({ name = "reox" })[1]
report.closed_file = job(function()
  local uri = vim.uri_from_fname(vim.fn.getcwd() .. "/src/wind.rs")
  client:exec_cmd({ title = "", command = "reox.idiomize", arguments = { { uri = uri } } })
end)
report.closed_file.text = text(vim.fn.bufnr("src/wind.rs"))

vim.fn.writefile({ vim.json.encode(report) }, report_file)
client:stop()
wait_for("the server to stop", function()
  return vim.lsp.get_client_by_id(client.id) == nil
end)
