const NODE_KIND_PATHS = new Map([
  ["host", "M5 6h14v9.5H5zM2.5 18.5h19"],
  ["server", "M4.5 4.5h15v6h-15zM4.5 13.5h15v6h-15zM8 7.5h.01M8 16.5h.01M12 7.5h4M12 16.5h4"],
  ["account", "M12 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM5 19.5c.6-3.2 3.2-5 7-5s6.4 1.8 7 5"],
  ["mail", "M4 6h16v12H4zM4 7l8 6 8-6"],
  ["service", "M12 3.5l7.5 4.2v8.6L12 20.5l-7.5-4.2V7.7zM4.5 7.7 12 12l7.5-4.3M12 12v8.5"],
  ["database", "M5 6.5a7 2.5 0 1 0 14 0 7 2.5 0 1 0-14 0v11a7 2.5 0 0 0 14 0v-11M5 12a7 2.5 0 0 0 14 0"],
  [
    "external",
    "M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17zM3.5 12h17M12 3.5c-4.5 4.5-4.5 12.5 0 17 4.5-4.5 4.5-12.5 0-17",
  ],
]);

const ICON_PATHS = {
  node: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8z",
  shield: "M12 3.5l7 2.5v5.5c0 4.2-2.8 7.3-7 9-4.2-1.7-7-4.8-7-9V6z",
  play: "M8 5.5v13l10.5-6.5z",
  pause: "M7 5.5h2.5v13H7zM14.5 5.5H17v13h-2.5z",
  back: "M6.5 6v12M18 6v12l-8.5-6z",
  forward: "M17.5 6v12M6 6v12l8.5-6z",
  loop: "M5 11.5V10a3 3 0 0 1 3-3h11l-3-3M19 12.5V14a3 3 0 0 1-3 3H5l3 3",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M5 9V5h4M15 5h4v4M19 15v4h-4M9 19H5v-4",
  close: "M7 7l10 10M17 7 7 17",
  download: "M12 4.5v10M8 11l4 4 4-4M5 19h14",
};

function SvgIcon({ path }: { path: string }) {
  return (
    <svg class="replay-icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

export function Icon({ name }: { name: keyof typeof ICON_PATHS }) {
  return <SvgIcon path={ICON_PATHS[name]} />;
}

export function KindIcon({ kind }: { kind?: string | null }) {
  return <SvgIcon path={NODE_KIND_PATHS.get(kind?.toLowerCase() ?? "") ?? ICON_PATHS.node} />;
}

export function IconButton(props: {
  icon: keyof typeof ICON_PATHS;
  label: string;
  pressed?: boolean;
  onClick(): void;
}) {
  const { icon, label, pressed, onClick } = props;
  return (
    <button
      type="button"
      class="replay-button"
      data-icon={icon}
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
