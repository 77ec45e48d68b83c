-- Whether what is said of a trace, and of this span id or agent in it, is meant for the run with this address.
create macro internal.is_addressee(address, name) as
coalesce(address.is_later, false) = coalesce(list_contains(address.names, name), false)
