package dev.weft.shop;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The table of orders. */
@Service
class OrderBook {
    private static final int PAGE = 100;

    private final JdbcClient jdbc;
    private final Suppliers suppliers;

    OrderBook(JdbcClient jdbc, Suppliers suppliers) {
        this.jdbc = jdbc;
        this.suppliers = suppliers;
    }

    /** Takes the id, and then asks for the price. If that fails or is cancelled, the id is free again. */
    @Transactional
    @Suspends
    Order add(String id, String product) {
        jdbc.sql("insert into orders (id, customer, product) values (?, ?, ?)")
                .params(id, Shop.user(), product)
                .update();
        int cents = Integer.parseInt(suppliers.ask("price", product));
        jdbc.sql("update orders set cents = ? where id = ?").params(cents, id).update();
        return new Order(id, Shop.user(), product, cents);
    }

    /** One of the current user's orders. */
    @Suspends
    Optional<Order> find(String id) {
        return Weft.blocking(() -> jdbc.sql("select * from orders where id = ? and customer = ?")
                .params(id, Shop.user())
                .query(Order.class)
                .optional());
    }

    /** The current user's orders. It reads a page at a time, and only as fast as its consumer takes them. */
    Source<Order> all() {
        return Source.of(out -> {
            List<Order> page = Weft.blocking(() -> pageAfter(""));
            while (!page.isEmpty()) {
                out.yieldAll(page);
                String last = page.get(page.size() - 1).id();
                page = Weft.blocking(() -> pageAfter(last));
            }
        });
    }

    private List<Order> pageAfter(String id) {
        return jdbc.sql("select * from orders where customer = ? and id > ? order by id limit ?")
                .params(Shop.user(), id, PAGE)
                .query(new DataClassRowMapper<>(Order.class))
                .list();
    }
}
