:- module(harmonise, []).

/** <module> What `harmonise` does beyond the rules. A rule file changes one of these by defining it anew
*/

% A given voice is harmonised even though it breaks this rule.
forgiven_in_given_voice(augmented_second).
forgiven_in_given_voice(seventh_leap).

% The share of its chances at which the added voices take an ornament: passing, neighbour, suspension or anticipation.
% The rules have the last word on each one.
ornament_chance(passing, 0).
