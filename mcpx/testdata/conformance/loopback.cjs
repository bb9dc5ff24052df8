// Preloaded by build/conformance.sh. The suite's servers call listen(0), which
// binds every interface; this holds them to loopback, and refuses any other form.
const net = require("node:net");

const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, ...rest) {
  if (typeof port !== "number" || rest.some((arg) => typeof arg !== "function")) {
    throw new Error("the suite listens in a way that loopback.cjs does not know");
  }
  // Naming a host makes listen asynchronous, and the suite reads the port at once.
  // A handle that is already bound keeps it synchronous.
  const handle = net._createServerHandle("127.0.0.1", port, 4);
  if (typeof handle === "number") throw new Error(`cannot bind 127.0.0.1: error ${handle}`);
  return listen.call(this, handle, ...rest);
};
