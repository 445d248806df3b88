pos(east(t1)). neg(east(t2)). neg(east(t3)).
