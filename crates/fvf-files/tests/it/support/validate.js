// Prints, as one JSON list, the first errors and the triangle count of each file named.
const fs = require("fs");
const validator = require("gltf-validator");

async function check(path) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)));
  return {
    errors: report.issues.messages.filter((message) => message.severity === 0).slice(0, 5),
    triangles: report.info?.totalTriangleCount ?? 0,
  };
}

Promise.all(process.argv.slice(1).map(check)).then((all) => console.log(JSON.stringify(all)));
