const { defineActor } = require("ringstage");

module.exports = defineActor(__filename, () => ({ receive: (n) => n * 2 }));
