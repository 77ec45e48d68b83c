-- What a name shares with the tools that lead to it: `Billing Agent`, `askBilling` and `billing_tool` have one key.
create macro internal.name_key(name) as
regexp_replace(
    lower(regexp_replace(
        name,
        '^(?i:ask|call|consult|run|invoke|route[ _-]?to|agent)(?:[ _-](.)|(\p{Lu}))|(.)(?i:[ _-]?agent)?(?:[ _-](?i:tool)|Tool)$|(.)(?i:[ _-]?agent)$',
        '\1\2\3\4',
        'g'
    )),
    '[^\pL\pN]', '', 'g'
)
