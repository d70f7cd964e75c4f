// The build keeps this out of the command's start-up.
export { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
