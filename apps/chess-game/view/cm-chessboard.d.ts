// The part of cm-chessboard that the board uses. The package has no types of its own.
declare module "cm-chessboard/src/Chessboard.js" {
  export interface MoveInput {
    type: string;
    squareFrom: string;
    squareTo: string;
  }
  export class Chessboard {
    constructor(element: HTMLElement, options: object);
    getPiece(square: string): string | null;
    setPosition(fen: string, animated: boolean): Promise<void>;
    setOrientation(bottom: "w" | "b"): Promise<void>;
    enableMoveInput(handle: (input: MoveInput) => boolean): void;
    cancelMoveInput(): void;
    addMarker(type: { class: string; slice: string }, square: string): void;
    removeMarkers(): void;
    addArrow(type: { class: string }, from: string, to: string): void;
    removeArrows(): void;
  }
}
declare module "cm-chessboard/src/extensions/arrows/Arrows.js" {
  export const Arrows: unknown;
}
declare module "cm-chessboard/src/extensions/markers/Markers.js" {
  export const Markers: unknown;
}
