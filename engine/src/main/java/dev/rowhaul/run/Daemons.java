package dev.rowhaul.run;

/** Named threads that do not keep the process alive, so that one stuck in a driver cannot hold up an exit. */
public final class Daemons {
    private Daemons() {}

    public static Thread create(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    public static void start(String name, Runnable work) {
        create(name, work).start();
    }
}
