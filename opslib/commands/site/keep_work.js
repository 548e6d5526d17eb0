// A JupyterLite extension that keeps a student's work, where JupyterLite has no setting for it.
// A `context` is Jupyter's link between an open document and its file. Three of its private methods
// are used here, so run tests/site before allowing another version of JupyterLite.

const STAMP = "opslib_site"; // in a lesson's metadata: its name and its edition, from lite.py

function notify(app, message, actions = []) {
  const options = { autoClose: false, actions };
  app.commands.execute("apputils:notify", { message, type: "warning", options });
}

function exists(contents, path) {
  return contents.get(path, { content: false }).then(() => true, () => false);
}

async function unusedName(contents, path, label, number = 1) {
  const name = path.replace(/\.ipynb$/, "") + ` (${label} ${number}).ipynb`;
  return (await exists(contents, name)) ? unusedName(contents, path, label, number + 1) : name;
}

// JupyterLite replaces a file without asking, and cannot open a name with % in it.
function refuseHarmfulRenames(contents) {
  const rename = contents.rename.bind(contents);
  contents.rename = async (path, name) => {
    if (path.endsWith(".ipynb") && (name.includes("%") || (await exists(contents, name)))) {
      throw new Error("Choose a name that no other file has, with no % in it.");
    }
    return rename(path, name);
  };
}

// After Rename or Save As, this tab goes on under the new name, and a reload finds it.
function followName(context) {
  context.pathChanged.connect((_, path) => {
    // With index.html in the address, Jupyter would change it to one that no static host has.
    history.replaceState(null, "", `./?path=${encodeURIComponent(path)}`);
    document.querySelector("#jp-title h1").textContent = path.replace(/\.ipynb$/, "");
  });
  context._finishSaveAs = (path) => {
    context._updatePath(path);
    return context.save();
  };
}

// In place of the dialog "File Changed", which makes the student drop one tab's work.
function keepBothVersions(app, contents, context) {
  const workIn = ({ cells, metadata }) => JSON.stringify([cells, metadata.opslib_predictions]);
  let savedWork = workIn(context.model.toJSON());
  context.fileChanged.connect(() => {
    savedWork = workIn(context.model.toJSON());
  });
  context._raiseConflict = async (_, options) => {
    const stored = await contents.get(context.path, { content: true });
    if (workIn(stored.content) !== savedWork) {
      context._updatePath(await unusedName(contents, context.path, "copy"));
      notify(app, `Another tab changed this notebook. Both are kept: this is now ${context.path}`);
    }
    return contents.save(context.path, options);
  };
}

async function offerNewerLesson(app, contents, context) {
  const stamp = context.model.getMetadata(STAMP);
  const name = stamp?.name ?? context.path;
  // This also renews the browser's cache, from which JupyterLite will read the lesson.
  const response = await fetch(`../files/${encodeURIComponent(name)}`, { cache: "no-cache" });
  if (!response.ok) return;
  const lesson = await response.json();
  if (stamp?.edition === lesson.metadata[STAMP]?.edition) return;
  async function openLesson() {
    await context.save();
    if (context.path === name) await context.rename(await unusedName(contents, name, "earlier"));
    location.assign(`index.html?path=${encodeURIComponent(name)}`);
  }
  app.commands.addCommand("opslib:open-lesson", { execute: openLesson });
  const button = { label: "Open the newer version", commandId: "opslib:open-lesson" };
  // A copy from a site of opslib 0.1 has no stamp.
  const news = `There ${stamp ? "is" : "may be"} a newer version of this lesson.`;
  notify(app, `${news} Your work stays in “your notebooks” on the front page.`, [button]);
}

async function keepWork(app) {
  const contents = app.serviceManager.contents;
  refuseHarmfulRenames(contents);
  await app.restored;
  const context = app.shell.currentWidget?.context;
  if (!context) return; // the list of files
  await context.ready;
  followName(context);
  if (!context.model.cells) return; // a module in the editor
  keepBothVersions(app, contents, context);
  await offerNewerLesson(app, contents, context);
}

// What Jupyter's builder would wrap a plugin in. The page waits for what `activate` returns.
const plugin = { id: "opslib:keep-work", autoStart: true, activate: (app) => void keepWork(app) };
window._JUPYTERLAB ??= {};
window._JUPYTERLAB.opslib = { init() {}, get: async () => () => plugin };
