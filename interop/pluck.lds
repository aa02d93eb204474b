{
  global: pluck_*;
  local: *;
};
