CREATE TABLE synced.t (id int PRIMARY KEY, qty int);
