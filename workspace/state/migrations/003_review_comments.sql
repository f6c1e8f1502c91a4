create table review_comments (key text primary key, value text not null);
