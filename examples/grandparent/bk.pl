mother(gaia, cronus). mother(gaia, rhea). mother(rhea, zeus). mother(rhea, hera).
mother(phoebe, leto). mother(hera, ares). mother(leto, apollo).

father(uranus, cronus). father(uranus, rhea). father(cronus, zeus). father(cronus, hera).
father(coeus, leto). father(zeus, ares). father(zeus, apollo).

parent(Parent, Child) :- mother(Parent, Child).
parent(Parent, Child) :- father(Parent, Child).
