package dev.rowhaul.model.plan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '%', textBlock = """
            select a.x from s.t a                                          | select "B".x from s.t as "B"
            select a.* from s.t a join s.u b on a.id = b.id                | select b.* from s.t b join s.u a on b.id = a.id
            with a as (select 1 as x), b as (select a.x from a) select * from b | with c as (select 1 as x), d as (select c.x from c) select * from d
            with total as (select 1 as total) select t.total from total t  | with sums as (select 1 as total) select s.total from sums s
            select * from (with a as (select 1) select * from a) q         | select * from (with b as (select 1) select * from b) r
            with recursive a (n) as (select 1 union all select n + 1 from a) select n from a | with recursive b (n) as (select 1 union all select n + 1 from b) select n from b
            select distinct on (a.k) a.j ->> 'x', a.v::numeric(9, 2), count(*) filter (where a.x is not null) over (partition by a.k order by a.t desc nulls last) from s.t a left outer join lateral (select a.y) l on true where exists (select 1 from s.u u where u.k != a.k) | select distinct on (b.k) b.j ->> 'x', b.v::numeric(9, 2), count(*) filter (where b.x is not null) over (partition by b.k order by b.t desc nulls last) from s.t b left outer join lateral (select b.y) m on true where exists (select 1 from s.u v where v.k != b.k)
            select a.t at time zone 'x' + interval 'y', case when a.x ilike 'z' then array[1] end, g.n from s.t a, generate_series(1, 3) g (n) group by 1 | select b.t at time zone 'x' + interval 'y', case when b.x ilike 'z' then array[1] end, h.n from s.t b, generate_series(1, 3) h (n) group by 1
            select x from s.t where x operator(pg_catalog.<) all all       | select x from s.t where x operator( pg_catalog.< ) all all
            """)
    void namesOfCtesAndAliasesDoNotCount(String one, String other) {
        assertThat(Fingerprint.of(one)).isEqualTo(Fingerprint.of(other));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '%', textBlock = """
            select x as a from s.t                                  | select x as b from s.t
            select a.x from s.t a, s.u b                            | select a.x from s.t b, s.u a
            select to_jsonb(a) from s.t a, s.u b                    | select to_jsonb(a) from s.t b, s.u a
            select a from s.t a                                     | select b from s.t b
            select a.a from s.t a                                   | select b.b from s.t b
            with a as (select * from a) select * from a             | with b as (select * from b) select * from b
            with x as (select * from a), a as (select 1) select * from x | with x as (select * from b), b as (select 1) select * from x
            select * from a, (with a as (select 1) select * from a) q | select * from b, (with b as (select 1) select * from b) q
            select * from a.t a                                     | select * from b.t b
            select a.f(1) from s.t a                                | select b.f(1) from s.t b
            select user from s.t                                    | select "user" from s.t
            select 1 from s.t where x > 1                           | select 1 from s.t where x >= 1
            """)
    void anythingThatMayMeanSomethingElseDoes(String one, String other) {
        assertThat(Fingerprint.of(one)).isNotEqualTo(Fingerprint.of(other));
    }
}
