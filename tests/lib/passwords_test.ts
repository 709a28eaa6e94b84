import { assertEquals } from "@std/assert";
import { redactCredentials } from "../../src/lib/text/credentials.ts";
import { scratch } from "../support/scratch.ts";

/** By file: lines in which `§` is a password. */
const SETTINGS = {
  "application.properties": [
    "spring.datasource.password=§",
    "mail.smtp.pass = §",
    "#db.password: §",
    "jwt.secret=§",
  ],
  "compose.yml": [
    "  password: § # the old one",
    "      - MYSQL_ROOT_PASSWORD=§",
    "  dbPassword: '§'",
    "- name: DB_PASSWORD\n  value: §",
    "  password: >-\n    §\n  port: 1",
  ],
  "setup.ini": ["[db]\r\npwd = §\r\nport = 1", "; password=§"],
  "app.toml": ['passphrase = "§"'],
  "appsettings.json": ['{"Smtp":{"Password":"§"}}'],
  "redis.conf": ["requirepass §"],
  "Dockerfile": ["ENV DB_PASSWORD §", "ENV DB_PASSWORD=§"],
  "pom.xml": [
    "<password>§</password>",
    "<db.password><![CDATA[§]]></db.password>",
    '<property name="hibernate.connection.password">§</property>',
    '<property name="password" value="§"/>',
    '<add key="SmtpPassword" value="§" />',
    '<Resource username="app" password="§"/>',
    "<name>db.password</name>\n<value>§</value>",
  ],
  "wp-config.php": ["define( 'DB_PASSWORD', '§' );", "$db_pass = '§';", "'password' => '§',"],
  "app/settings.py": ["    'PASSWORD': '§',"],
};

Deno.test("a password in a settings file is hidden, whatever it is made of", () => {
  for (
    const password of [
      "Winter2031harbor",
      "harborlights",
      "Tr0ub4dor#(3)",
      "$ecr3t!pw",
      "größe2077",
    ]
  ) {
    for (const [path, lines] of Object.entries(SETTINGS)) {
      for (const line of lines) {
        const hidden = line.replace("§", "[redacted]");
        assertEquals(
          redactCredentials(line.replace("§", () => password), path),
          hidden,
          password + line,
        );
        assertEquals(redactCredentials(hidden, path), hidden);
      }
    }
  }
  assertEquals(redactCredentials("password: super-secret", "a.yml"), "password: [redacted]");
  assertEquals(
    redactCredentials("password: correct horse staple", "a.yml"),
    "password: [redacted]",
  );
});

Deno.test("a setting's password is hidden in text from no file, unless it could be code", () => {
  const lines = [...SETTINGS["application.properties"], ...SETTINGS["compose.yml"], "<pwd>§</pwd>"];
  for (const line of lines) {
    assertEquals(
      redactCredentials(`log\n${line.replace("§", "Winter2031harbor")}\n`),
      `log\n${line.replace("§", "[redacted]")}\n`,
    );
  }
});

Deno.test("placeholders, references and defaults in settings files stay", () => {
  const values = [
    ...["${DB_PASSWORD}", "$DB_PASSWORD", "{{ vault_db }}", "<%= ENV.fetch(:x) %>", "%DB_PW%"],
    ...["@db.password@", "changeme", "your-password-here", "postgres", "********", "true", "null"],
  ];
  for (const [path, lines] of Object.entries(SETTINGS)) {
    for (const text of lines.flatMap((line) => values.map((one) => line.replace("§", () => one)))) {
      assertEquals(redactCredentials(text, path), text);
    }
  }
});

Deno.test("code, labels and settings about passwords stay", () => {
  const texts = {
    "a.py": [
      "password = hashed",
      "password = password2",
      "self.password = sha256_hex",
      "pw = v2.pw",
    ],
    "a.ts": ["  password: Base64String", "  token: next2,", "secret = await read(fd3)"],
    "src/config.ts": ['password: "password",', "password: options.password", 'token: "identifier"'],
    "a.yml": [
      ...[
        "id-token: write",
        "password:\n  type: string",
        "password: !vault |",
        "password: *shared",
      ],
      ...["existingSecret: pg2auth", "secret: tls-cert-2024", "password_file: /run/secrets/db"],
      ...["passwordMinLength: 123456", "bypass: loopback0", "password: Enter a password"],
    ],
    "package.json": ['"js-token": "^4.0.0"', '"generate-password": "1.7.1"'],
    "config/locales/de.yml": ["password: Kennwort"],
    "messages_fr.properties": ["login.password=mot de passe"],
    "pom.xml": ['<replace token="$next-version$" value="1"/>', "<password></password>"],
    "form.html": ['<input name="password" value="anything">', '<label for="password">Code</label>'],
    "README.md": ["Password: the one that you chose", "token: optional"],
  };
  for (const [path, lines] of Object.entries(texts)) {
    for (const text of lines) {
      assertEquals(redactCredentials(text, path), text);
      assertEquals(redactCredentials(text), text);
    }
  }
});

Deno.test("context shows a settings file without its password", async () => {
  await using project = await scratch({
    "conf/app.properties": "datasource.password=harborlights\ndatasource.pool-size=12\n",
  });
  const { stdout } = await project.cli(["context", "raise the datasource pool size"]);
  assertEquals(stdout.match(/^datasource.*/gm), [
    "datasource.password=[redacted]",
    "datasource.pool-size=12",
  ]);
});

Deno.test("a password after a flag is hidden, and prose about the flag stays", () => {
  for (
    const line of [
      "command: redis-server --requirepass § --save 60",
      'command: ["redis-server", "--requirepass", "§"]',
      "mysql --password=§ shop",
      "run --db-password '§'",
    ]
  ) {
    for (const path of ["compose.yml", "start.sh", undefined]) {
      const hidden = redactCredentials(line.replace("§", "Winter31harbor"), path);
      assertEquals(hidden, line.replace("§", "[redacted]"));
      for (const value of ["$DB_PASSWORD", "${PW1}", "<password>", "instead", "--user2"]) {
        const text = line.replace("§", () => value);
        assertEquals(redactCredentials(text, path), text);
      }
    }
  }
});
