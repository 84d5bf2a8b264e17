// The bundler imports a shader as its text.
declare module "*.clsl" {
  const text: string;
  export default text;
}
