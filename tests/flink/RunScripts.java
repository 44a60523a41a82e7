// Runs each script that is named on the command line on an Apache Flink cluster inside this
// process. Prints "ran SCRIPT" for each that succeeds, and the cause for each that does not.

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

public class RunScripts {
    private static final Pattern STATEMENT = Pattern.compile("(?:[^;'`]++|'[^']*+'|`[^`]*+`)++;");
    private static final Pattern SETTING = Pattern.compile("SET '(.*)' = '(.*)';");

    private static Configuration onLoopback() {
        Configuration configuration = new Configuration();

        for (String key : new String[] {"rest.address", "rest.bind-address", "jobmanager.bind-host",
                 "jobmanager.rpc.address", "taskmanager.host", "taskmanager.bind-host"})
            configuration.setString(key, "127.0.0.1");
        configuration.setString("rest.bind-port", "0");
        configuration.setString("parallelism.default", "1");
        return configuration;
    }

    // SET belongs to Flink's SQL client, and becomes configuration as it does there.
    private static void run(Path script) throws Exception {
        Configuration configuration = onLoopback();
        TableEnvironment tables = null;

        for (Matcher next = STATEMENT.matcher(Files.readString(script)); next.find();) {
            String statement = next.group().strip();
            Matcher setting = SETTING.matcher(statement);

            if (setting.matches()) {
                configuration.setString(setting.group(1), setting.group(2));
                continue;
            }
            if (tables == null)
                tables = TableEnvironment.create(
                    EnvironmentSettings.newInstance().withConfiguration(configuration).build());
            tables.executeSql(statement).await();
        }
    }

    public static void main(String[] scripts) {
        for (String script : scripts) {
            try {
                run(Path.of(script));
                System.out.println("ran " + script);
            } catch (Exception | AssertionError failure) {
                for (Throwable cause = failure; cause != null; cause = cause.getCause())
                    System.out.println(script + ": " + cause);
            }
        }
        System.exit(0);
    }
}
