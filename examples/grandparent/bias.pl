head_pred(grandparent, 2).
body_pred(mother, 2).
body_pred(father, 2).
body_pred(parent, 2).
max_vars(4).
max_body(3).
