// The page as a whole: its scene, what is selected, and the parts that show them.

import { cardOf } from "#page/cards";
import { followKeys, followPointer } from "#page/controls";
import { showDiagram } from "#page/diagram";
import { find, offer, part } from "#page/dom";
import { editingActions, editingTools } from "#page/edit-tools";
import { Editor } from "#page/editor";
import { HeightCut } from "#page/height-cut";
import { highlight } from "#page/highlight";
import { Layers } from "#page/layers";
import { showCard, showLists } from "#page/panel";
import { ReplayBar } from "#page/replay-bar";
import { cornersOf } from "#page/scene";
import { offerSearch } from "#page/search";
import { Toolbar, viewingTools } from "#page/tools";
import { Viewport } from "#page/viewport";

/** @import { Contents, Scene, Subject, Vector } from "#page/types" */

export class App {
  viewport = new Viewport(find("picture", HTMLCanvasElement), find("captions", HTMLCanvasElement));
  #heightCut = new HeightCut(this.viewport);
  replayBar = new ReplayBar(this, this.#heightCut);
  #editor;
  #toolbar;

  /** @param {Contents} contents */
  constructor({ scene, editing }) {
    this.scene = scene;
    this.layers = new Layers(scene, this.viewport);
    this.#editor = editing && new Editor(editing, (next) => this.#replace(next));
    this.#toolbar = new Toolbar(this, { ...viewingTools(this), ...(this.#editor && editingTools(this, this.#editor)) });
    followPointer(this.viewport, {
      click: (hit) => this.#toolbar.click(hit),
      takeBack: () => this.#toolbar.takeBack(),
      doubleClick: ({ point }) => {
        this.replayBar.letGo();
        this.viewport.goTo(point);
      },
    });
    followKeys(this.viewport);
    this.#offerViews();
    this.#showScene(true);
    this.#fit();
  }

  /**
   * Returns where it is.
   * @type {(subject: Subject | null, point?: Vector) => Vector | undefined}
   */
  select(subject, point) {
    const card = subject && cardOf(this.scene, subject, point);
    const actions = subject && this.#editor ? editingActions(this, this.#editor, subject, card?.position) : [];
    showCard(this, card, actions);
    this.viewport.show(
      "selection",
      subject ? [highlight(this.scene, this.layers.bodies, subject, card?.position)] : [],
    );
    return card?.position;
  }

  /** @returns {void} */
  deselect() {
    this.select(null);
    this.viewport.show("route", []);
  }

  /** @type {(subject: Subject) => void} */
  visit(subject) {
    const position = this.select(subject);
    if (position) this.goTo(position);
  }

  /** @type {(point: Vector) => void} */
  goTo(point) {
    this.replayBar.letGo();
    this.#heightCut.uncover(point);
    this.viewport.goTo(point);
    this.viewport.lookOverWalls();
  }

  /** @returns {void} */
  #fit() {
    const { waypoints, floor } = this.scene.level;
    this.viewport.camera.fit([...waypoints.map(({ position }) => position), ...floor.flatMap(cornersOf)]);
    this.viewport.redraw();
  }

  /** @returns {void} */
  #offerViews() {
    const choose = offer(part("views"), ["orbit", "fly", "top", "diagram"], (view) => {
      part("diagram").hidden = view !== "diagram";
      if (view !== "diagram") this.viewport.camera.mode = view;
      this.viewport.redraw();
    });
    choose("orbit");
    part("fit").onclick = () => this.#fit();
    const seesThrough = find("see-through", HTMLInputElement);
    seesThrough.onchange = () => {
      this.viewport.seesThrough = seesThrough.checked;
      this.viewport.redraw();
    };
  }

  /**
   * Ids change with the scene, so nothing stays selected.
   * @type {(scene: Scene) => void}
   */
  #replace(scene) {
    this.scene = scene;
    this.layers = new Layers(scene, this.viewport);
    this.replayBar.close();
    this.deselect();
    this.#toolbar.suitScene();
    this.#showScene(false);
  }

  /** @type {(isFirst: boolean) => void} */
  #showScene(isFirst) {
    this.#heightCut.suit(this.scene, isFirst);
    showLists(this);
    showDiagram(this);
    offerSearch(this);
  }
}
