max_vars(4). max_body(3). max_clauses(2).
head_pred(east,1). type(east,(train,)). direction(east,(in,)).
body_pred(has_car,2). type(has_car,(train,car)). direction(has_car,(in,out)).
mark((short;closed)).
body_pred(P,1) :- mark(P), not head_pred(P,1).
type(P,(car,)) :- mark(P).
:- clause(C), #count{V : var_type(C,V,train)} != 1.
