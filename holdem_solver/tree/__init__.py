"""A spot, its betting tree and boards, and the flat arrays that hold them."""
