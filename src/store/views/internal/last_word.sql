-- The last of a trace's declarations that is meant for the run with this address.
-- inputs: internal.is_addressee
create macro internal.last_word(declarations, address) as
list_last(list_filter(declarations, lambda word: internal.is_addressee(address, word.addressee)))
