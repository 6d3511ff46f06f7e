-- :checkhealth reox. It runs none of a workspace's code, which is left to :Reox doctor.
local M = {}

local health = vim.health

local function check_server()
  health.start("reox: the server")
  local lack, cmd = require("reox.server").lack(), vim.lsp.config.reox.cmd
  if lack then
    health.error(lack, "See :help reox-setup.")
  elseif type(cmd) == "table" then
    health.ok("The server is " .. vim.fn.exepath(cmd[1]))
  end
  -- The first releases of 0.11 cannot tell.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled("reox") then
    health.warn("reox is not enabled, so it starts only with :Reox.", 'Call require("reox").setup().')
  end
  local clients = vim.lsp.get_clients({ name = "reox" })
  if #clients == 0 then
    health.info("No server is running. One starts with the first Rust file.")
  end
  for _, client in ipairs(clients) do
    local version = vim.tbl_get(client, "server_info", "version") or "of an unknown version"
    health.ok(("reox %s is running for %s"):format(version, client.root_dir or "single files"))
    if not require("reox.settings").was_sent(client) then
      health.error("It never got the settings of setup().", "Leave `on_init` out of vim.lsp.config('reox', …).")
    end
  end
  health.info("Its errors go to " .. vim.lsp.log.get_filename())
end

local function check_tools()
  health.start("reox: tools")
  local tools = {
    { "cargo", health.error, "Install Rust with rustup." },
    { "cargo-clippy", health.warn, "Run `rustup component add clippy`." },
    { "rustfmt", health.warn, "Run `rustup component add rustfmt`." },
    vim.fn.has("linux") == 1 and { "bwrap", health.warn, "Install bubblewrap, which is the sandbox." } or nil,
  }
  for _, tool in ipairs(tools) do
    local name, report, advice = unpack(tool)
    if vim.fn.executable(name) == 1 then
      health.ok(("%s is %s"):format(name, vim.fn.exepath(name)))
    else
      report(name .. " is not on PATH.", advice)
    end
  end
  health.info(":Reox doctor tries the tools, the sandbox and the workspace.")
end

function M.check()
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("reox needs Neovim 0.11 or later.")
  end
  check_server()
  check_tools()
end

return M
