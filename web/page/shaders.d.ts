// `bundle.js` turns an imported shader into its source for WebGL.

declare module "*.vert" {
  const source: string;
  export default source;
}

declare module "*.frag" {
  const source: string;
  export default source;
}

declare module "*.glsl" {
  const source: string;
  export default source;
}
