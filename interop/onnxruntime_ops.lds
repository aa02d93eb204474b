{
  global: RegisterCustomOps;
  local: *;
};
