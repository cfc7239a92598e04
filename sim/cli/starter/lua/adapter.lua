-- Puts the game in inventory.lua behind stashsim: stashsim fuzz --exec "lua5.4 adapter.lua"
package.path = arg[0]:gsub("[^/\\]*$", "?.lua;", 1) .. package.path -- so that it runs from any folder
local stashsim = require("stashsim") -- first, so that the game gets its clock and its random numbers
local inventory = require("inventory")

---@alias State {host: stashsim.Host, server: Server, clients: table<integer, Client>}

stashsim.run({
    name = "smallest",
    slots = true,
    verbs = {"add"},
    requests = {"transfer", "remove"},
    rules = {"ownership"},
    options = {"bug=dupe"},

    create = function(world, host)
        local server = inventory.Server.new(function(player, text) host.send(player, false, text) end)
        for id, bag in ipairs(world.inventories) do
            local slots = {}
            for slot = 1, bag.width * bag.height do
                slots[slot] = inventory.EMPTY
            end
            server.bags[id] = {slots = slots, owner = bag.owner, hidden = bag.owner_only == true}
        end
        for id, item in ipairs(world.items) do
            server.stack_limits[id] = item.max_stack
        end
        server.has_dupe = host.option("bug") == "dupe"
        return {host = host, server = server, clients = {}}
    end,

    -- It returns nothing, so stashsim works out what came of the command.
    ---@param state State
    submit = function(state, command)
        if command.verb == "connect" then
            state.clients[command.player] = inventory.Client.new()
            state.server:join(command.player)
        elseif command.verb == "disconnect" then
            state.server:leave(command.player)
        elseif command.verb == "add" then
            state.server:give(command.holder, command.item, command.count)
        else -- a player's transfer, or a remove, whose target is 0
            local move = inventory.encode(command.holder, command.stack, command.target, command.count)
            state.host.send(command.who, true, move)
        end
    end,

    ---@param state State
    deliver = function(state, player, to_server, message)
        if to_server then
            state.server:receive(player, message)
        else
            state.clients[player]:receive(message)
        end
    end,

    -- For traces.
    describe = function(_, to_server, message)
        local form = to_server and "from=%1 slot=%2 to=%3 count=%4" or "bag=%1 slot=%2 item=%3 count=%4"
        return (message:gsub("(%S+) (%S+) (%S+) (%S+)", form))
    end,

    ---@param state State
    observe = function(state, endpoint, holder)
        local side = endpoint == stashsim.SERVER and state.server or state.clients[endpoint]
        local bag = side and side.bags[holder]
        return bag and bag.slots or {}
    end,
})
