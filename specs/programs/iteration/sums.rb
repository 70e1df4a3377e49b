# Sums are compensated until something that is not a real number comes. An Array adds its leading exact terms exactly.
[
  [[2, 1/3r, 2], 0.0], [[1/3r] * 7, 0.0], [[0, -3, 2**53 + 1], 0.0], [[1, 0.1, 0.2, 0.3], 0],
  [[0.1, 0.2, 0.3, 0i], 0], [[1e100, 1.0, -1e100, 0i], 0], [[1i, 1], 0.0], [[0], -0.0], [[], -0.0],
  [[1/3r, 1/3r, 1/3r, 2, 1/3r, 1/3r], 0.0]
].each { |terms, initial| p [terms.sum(initial), terms.each.sum(initial), terms.sum(initial, &:itself)] }
