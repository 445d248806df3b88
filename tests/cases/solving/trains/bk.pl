has_car(t1, a). has_car(t2, b). has_car(t3, c).
short(a). short(b). closed(a). closed(c).
