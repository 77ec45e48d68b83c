-- What a name shares with the tools that lead to it: `Billing Agent`, `ask_billing` and `billing_agent` have one key.
create macro internal.name_key(name) as
regexp_replace(regexp_replace(lower(name), '^(?:ask|call|consult|agent)[ _-](.)|(.)[ _-]?agent$', '\1\2', 'g'), '[^\pL\pN]', '', 'g')
