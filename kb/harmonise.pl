:- module(harmonise, []).

/** <module> What `harmonise` does beyond the rules. A rule file changes one of these by defining it anew
*/

% A given voice is harmonised even though it breaks this rule.
forgiven_in_given_voice(augmented_second).
forgiven_in_given_voice(seventh_leap).

% How often the added voices take an ornament where there is room for it: a suspension, a passing note, a skip
% within the chord or a neighbour. The kinds are tried in the order given, and the rules may refuse each ornament.
ornament_chance(passing, 0).
