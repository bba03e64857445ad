type Rule = [cuda: RegExp, hip: (rest: string) => string];

const after = (prefix: string) => (rest: string) => prefix + rest;
const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
/** MAX_TEXTURE_1D becomes MaxTexture1D. */
const camel = (prefix: string) => (rest: string) =>
  prefix + rest.toLowerCase().replace(/(?:^|_)(.)|(?<=\d)d/g, (all, first) => (first ?? all).toUpperCase());

/** How HIP spells a CUDA name. The first rule that matches decides. */
const RULES: Rule[] = [
  [/^cudaDevAttr/, after('hipDeviceAttribute')],
  [/^cuda(?=[A-Z])/, after('hip')],
  [/^cu(?=[A-Za-z])/, after('hip')],
  [/^make_cu(?:da)?/, after('make_hip')],
  [/^nvrtc/, after('hiprtc')],
  [/^NVRTC/, after('HIPRTC')],
  [/^__nv_/, after('__hip_')],
  [/^CUDA_ERROR_/, camel('hipError')],
  [/^CUDA(?:RT)?_/, after('HIP_')],
  [/^CU_JIT_INPUT_/, camel('hipJitInput')],
  [/^CU_JIT_/, camel('hipJitOption')],
  [/^CU_DEVICE_ATTRIBUTE_MAXIMUM_/, camel('hipDeviceAttributeMax')],
  [/^CUDA_(?=GRAPH_|EXTERNAL_|SUCCESS|\w+_NODE_PARAMS)/, camel('hip')],
  [/^CU_(?=AD_|RES_VIEW|TRS|TR_|POINTER_ATTRIBUTE|FUNC_ATTRIBUTE|RESOURCE_TYPE|LAUNCH_PARAM)/, after('HIP_')],
  [/^CU_/, camel('hip')],
  [/^CU(?=[a-z])/, (rest) => `hip${capital(rest)}`],
  [/^CU/, after('HIP')],
];

// HIP has one name for all versions of a function, and none for the tag of an enum or struct.
const DROPPED = /_v\d(?=_64$|$)|_enum$|_st$/;

/** The HIP name that the rules give. Only the tables in names/ say whether HIP has it. */
export function spellInHip(name: string): string {
  const rule = RULES.find(([cuda]) => cuda.test(name));
  return rule ? rule[1](name.replace(rule[0], '').replace(DROPPED, '')) : name;
}
