const system = require("ringstage").createSystem();

system
  .spawn(require("./double.cjs"))
  .then((ref) => ref.ask(21))
  .then(console.log)
  .then(() => system.drain());
