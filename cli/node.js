// What the program needs of Node.js, as an Emscripten library. All of it runs on the main thread.
addToLibrary({
  $studio: { server: null, requests: [], takers: [], responses: null, count: 0 },

  $joinProcess__deps: ["raise"],
  $joinProcess__postset: "if (!ENVIRONMENT_IS_PTHREAD) joinProcess();",
  $joinProcess: () => {
    const numbers = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };
    for (const [name, number] of Object.entries(numbers)) process.on(name, () => _raise(number));
    // Node has a write to a full pipe fail, where C expects it to wait.
    for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking(true);
  },

  node_open_in_browser__deps: ["$joinProcess", "$UTF8ToString"],
  node_open_in_browser__proxy: "sync",
  node_open_in_browser__sig: "vp",
  node_open_in_browser: (address) => {
    const opener = { darwin: "open", win32: "explorer" }[process.platform] ?? "xdg-open";
    const child = process.getBuiltinModule("node:child_process").spawn(opener, [UTF8ToString(address)], {
      stdio: "ignore",
      detached: true,
    });
    child.on("error", () => undefined).unref();
  },

  node_listen__deps: ["$studio", "$UTF8ToString"],
  node_listen__proxy: "sync",
  node_listen__async: true,
  node_listen__sig: "ipipp",
  node_listen: (address, port, headers, largest) => {
    studio.responses = new Map();
    const always = Object.entries(JSON.parse(UTF8ToString(headers)));
    studio.server = process.getBuiltinModule("node:http").createServer((request, response) => {
      response.setHeaders(new Map(always));
      let body = "";
      request.setEncoding("utf8").on("data", (more) => (body += more).length > largest && request.destroy());
      request.on("end", () => {
        const url = URL.parse(request.url, "http://localhost");
        if (!url) return void response.writeHead(400).end();
        const { host = "", origin = "", "sec-fetch-site": site = "" } = request.headers;
        const argument = request.method === "POST" ? body : (url.searchParams.get("of") ?? "");
        const id = ++studio.count;
        studio.responses.set(id, response);
        const text = JSON.stringify({ id, method: request.method, path: url.pathname, argument, host, origin, site });
        if (studio.takers.length > 0) studio.takers.shift()(text);
        else studio.requests.push(text);
      });
    });
    return new Promise((resolve) => {
      studio.server.on("error", () => resolve(-1));
      studio.server.listen(port, UTF8ToString(address), () => resolve(studio.server.address().port));
    });
  },

  node_next_request__deps: ["$studio", "$stringToNewUTF8"],
  node_next_request__proxy: "sync",
  node_next_request__async: true,
  node_next_request__sig: "p",
  node_next_request: () => {
    const next = new Promise((resolve) => {
      if (studio.requests.length > 0 || !studio.server.listening) resolve(studio.requests.shift());
      else studio.takers.push(resolve);
    });
    return next.then((text) => (text ? stringToNewUTF8(text) : 0));
  },

  node_reply__deps: ["$studio", "$UTF8ToString"],
  node_reply__proxy: "sync",
  node_reply__sig: "viippp",
  node_reply: (id, status, type, body, size) => {
    studio.responses
      .get(id)
      .writeHead(status, { "Content-Type": UTF8ToString(type) })
      .end(HEAPU8.slice(body, body + size));
    studio.responses.delete(id);
  },

  node_stop_listening__deps: ["$studio"],
  node_stop_listening__proxy: "sync",
  node_stop_listening__sig: "v",
  node_stop_listening: () => {
    studio.server.close().closeAllConnections();
    for (const take of studio.takers.splice(0)) take();
  },
});
